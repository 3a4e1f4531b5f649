# A broker, two ingest processes and the dashboard. UNTRIED: it has never been run on a Docker engine.
#
#   npm run build
#   export DRIFTLINE_TOKEN=$(openssl rand -hex 16)
#   docker compose up
#   npm start -- publish data/us-treasury-3m.csv
#
# The clone is mounted as it is, so install its dependencies on Linux: LZ4 input needs a native module.
x-driftline: &driftline
  image: node:22-slim
  init: true
  user: node
  restart: on-failure
  stop_grace_period: 20s
  working_dir: /driftline
  volumes: ['.:/driftline:ro']
  entrypoint: [node, dist/driftline.js]
  depends_on:
    kafka: { condition: service_healthy }

services:
  kafka:
    image: apache/kafka:4.2.1
    ports: ['127.0.0.1:9092:9092']
    volumes: ['kafka:/var/lib/kafka/data']
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: HOST://:9092,INNER://:19092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://127.0.0.1:9092,INNER://kafka:19092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INNER:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INNER
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    healthcheck:
      test: /opt/kafka/bin/kafka-topics.sh --bootstrap-server kafka:19092 --list
      interval: 10s
      retries: 12

  ingest:
    <<: *driftline
    command: [ingest, --brokers, 'kafka:19092', --unit, percent]
    deploy: { replicas: 2 }

  serve:
    <<: *driftline
    command: [serve, --brokers, 'kafka:19092', --host, 0.0.0.0, --port, '8642']
    environment:
      DRIFTLINE_TOKEN: ${DRIFTLINE_TOKEN:?set DRIFTLINE_TOKEN to a secret}
    ports: ['127.0.0.1:8642:8642']

volumes:
  kafka:
