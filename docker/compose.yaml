# ARTFLAME_WRITE_TOKEN=SECRET docker compose -f docker/compose.yaml up -d
name: artflame

services:
  artflame:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    image: artflame
    ports:
      - "127.0.0.1:8080:8080"
    environment:
      ARTFLAME_WRITE_TOKEN: ${ARTFLAME_WRITE_TOKEN:?Set it to a secret, such as the output of openssl rand -hex 24}
      ARTFLAME_READ_TOKEN: ${ARTFLAME_READ_TOKEN:-}
      ARTFLAME_PUBLIC_URL: ${ARTFLAME_PUBLIC_URL:-}
    volumes:
      - data:/data
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    # Longer than the 30 s that the server gives running requests.
    stop_grace_period: 35s
    restart: unless-stopped

volumes:
  data:
