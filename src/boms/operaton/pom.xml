<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.sluice</groupId>
    <artifactId>sluice-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../../pom.xml</relativePath>
  </parent>

  <artifactId>sluice-boms-operaton</artifactId>
  <packaging>pom</packaging>
  <description>The BOMs that Operaton's poms import, each before those that import it. See ../README.md.</description>

  <dependencyManagement>
    <dependencies>
      <dependency><groupId>org.springframework</groupId><artifactId>spring-framework-bom</artifactId><version>6.2.15</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>jakarta.platform</groupId><artifactId>jakarta.jakartaee-bom</artifactId><version>10.0.0</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.junit</groupId><artifactId>junit-bom</artifactId><version>5.14.2</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>com.fasterxml.jackson</groupId><artifactId>jackson-bom</artifactId><version>2.20.2</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.springframework.boot</groupId><artifactId>spring-boot-dependencies</artifactId><version>3.5.10</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.jboss.resteasy</groupId><artifactId>resteasy-bom</artifactId><version>6.2.15.Final</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.glassfish.jersey</groupId><artifactId>jersey-bom</artifactId><version>3.1.11</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.testcontainers</groupId><artifactId>testcontainers-bom</artifactId><version>1.21.4</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.jboss.arquillian</groupId><artifactId>arquillian-bom</artifactId><version>1.10.0.Final</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.jboss.arquillian.jakarta</groupId><artifactId>arquillian-jakarta-bom</artifactId><version>10.0.0.Final</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.jboss.shrinkwrap.resolver</groupId><artifactId>shrinkwrap-resolver-bom</artifactId><version>3.3.4</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.mockito</groupId><artifactId>mockito-bom</artifactId><version>5.20.0</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.apache.groovy</groupId><artifactId>groovy-bom</artifactId><version>5.0.4</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.jboss.weld</groupId><artifactId>weld-core-bom</artifactId><version>5.1.6.Final</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.operaton.spin</groupId><artifactId>operaton-spin-bom</artifactId><version>1.0.3</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.operaton.commons</groupId><artifactId>operaton-commons-bom</artifactId><version>1.0.3</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.operaton.connect</groupId><artifactId>operaton-connect-bom</artifactId><version>1.0.3</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.operaton.bpm</groupId><artifactId>operaton-only-bom</artifactId><version>1.0.3</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.operaton.bpm</groupId><artifactId>operaton-bom</artifactId><version>1.0.3</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.operaton.bpm</groupId><artifactId>operaton-core-internal-dependencies</artifactId><version>1.0.3</version><type>pom</type><scope>import</scope></dependency>
    </dependencies>
  </dependencyManagement>
</project>
