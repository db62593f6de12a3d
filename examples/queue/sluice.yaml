connections:
  warehouse: {url: "jdbc:duckdb:warehouse.duckdb"}
  broker:
    url: "jms:${BROKER_URL}"
    factory: org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory
    user: "${BROKER_USER}"
    password: "${BROKER_PASSWORD}"
