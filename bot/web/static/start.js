// Part of the page itself, so that it runs even if no other file loads. It tells of any failure
// before the table is shown, and loads the page again once the server answers.

{
  let failed = false;
  const tryAgain = () =>
    setTimeout(
      () =>
        fetch(location.pathname).then(({ ok }) => (ok ? location.reload() : tryAgain()), tryAgain),
      4000 + 4000 * Math.random(),
    );
  const explain = () => {
    const words = document.getElementById("door-words");
    if (words) words.textContent ||= words.dataset.unreachable ?? "";
    else addEventListener("DOMContentLoaded", explain);
  };
  const fail = () => {
    if (failed || document.getElementById("door")?.hidden) return;
    failed = true;
    explain();
    tryAgain();
  };
  addEventListener("error", fail, { capture: true });
  addEventListener("unhandledrejection", fail);
}
