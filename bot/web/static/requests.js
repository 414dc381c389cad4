// The frames that the page may send. `python -m tools.page_types` writes this file.

/**
 * @typedef {{type: "hello", key: string, language?: string | null, idle?: boolean, visitor?: string | null}
 *   | {type: "move", ply: number, move: string}
 *   | {type: "hint", ply: number}
 *   | {type: "give-time", ply: number, deadline: number, seconds: number}
 *   | {type: "resign", as_loss: boolean}
 *   | {type: "accept" | "decline" | "withdraw", match: number}
 *   | {type: "study" | "position", ply: number, line?: string[]}
 *   | {type: "ping", clock?: boolean}
 *   | {type: "ask-to-resign" | "rematch" | "replay" | "review" | "chart" | "revoke" | "away" | "back"}} Request
 */
export {};
