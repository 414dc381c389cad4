FROM node:22-slim AS activity
WORKDIR /src
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts && npm run activity

FROM python:3.12-slim

ENV PATH=/opt/venv/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    NUMBA_CACHE_DIR=/app/cache \
    METRICS_PORT=8080 \
    WEB_HOST=0.0.0.0

COPY requirements/bot.txt requirements/compiler.txt /src/
RUN python -m venv /opt/venv && pip install --no-cache-dir -r /src/bot.txt -r /src/compiler.txt
COPY pyproject.toml README.md LICENSE /src/
COPY bot /src/bot
COPY cogs /src/cogs
COPY --from=activity /src/bot/web/built /src/bot/web/built
RUN pip install --no-cache-dir --no-deps /src

# A fresh volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --no-create-home hanamikoji \
    && install -d -o hanamikoji -g hanamikoji /app/data /app/cache
USER hanamikoji
WORKDIR /app
RUN python -m bot.ai.warm_up
VOLUME /app/data

HEALTHCHECK --interval=30s --timeout=10s --start-period=60s CMD ["hanamikoji", "health"]
ENTRYPOINT ["hanamikoji"]
CMD ["run"]
