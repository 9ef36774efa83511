# Two replicas on a PostgreSQL database and an S3 bucket of yours; see docs/replicas.md.
# Export the variables that it names, and then:
#   docker compose -f docker/compose.replicas.yaml up -d --build
name: artflame-replicas

x-replica: &replica
  build:
    context: ..
    dockerfile: docker/Dockerfile
  environment:
    ARTFLAME_DATABASE: ${ARTFLAME_DATABASE:?Set it to postgresql://USER:PASSWORD@HOST/NAME}
    ARTFLAME_BLOBS: ${ARTFLAME_BLOBS:?Set it to s3://BUCKET}
    ARTFLAME_S3_ENDPOINT: ${ARTFLAME_S3_ENDPOINT:?Set it to the address of your S3 service}
    AWS_ACCESS_KEY_ID: ${AWS_ACCESS_KEY_ID:?Set it to the id of a key for the bucket}
    AWS_SECRET_ACCESS_KEY: ${AWS_SECRET_ACCESS_KEY:?Set it to the secret of that key}
    AWS_SESSION_TOKEN: ${AWS_SESSION_TOKEN:-}
    AWS_REGION: ${AWS_REGION:-}
    ARTFLAME_WRITE_TOKEN: ${ARTFLAME_WRITE_TOKEN:?Set it to a secret, such as the output of openssl rand -hex 24}
    ARTFLAME_READ_TOKEN: ${ARTFLAME_READ_TOKEN:-}
    # The address of the load balancer in front of both.
    ARTFLAME_PUBLIC_URL: ${ARTFLAME_PUBLIC_URL:-}
    ARTFLAME_MAX_CACHE: ${ARTFLAME_MAX_CACHE:-}
  # Each replica's own cache, which may be thrown away.
  volumes:
    - /data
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

services:
  first:
    <<: *replica
    ports:
      - "127.0.0.1:8081:8080"
  second:
    <<: *replica
    ports:
      - "127.0.0.1:8082:8080"
