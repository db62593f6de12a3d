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

  <artifactId>sluice-boms-camunda</artifactId>
  <packaging>pom</packaging>
  <description>The BOMs that the poms behind Camunda's model API import, each before those that import it. See ../README.md.</description>

  <dependencyManagement>
    <dependencies>
      <dependency><groupId>com.fasterxml.jackson</groupId><artifactId>jackson-bom</artifactId><version>2.15.2</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.apache.groovy</groupId><artifactId>groovy-bom</artifactId><version>4.0.22</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.camunda.spin</groupId><artifactId>camunda-spin-bom</artifactId><version>7.22.0</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.camunda.commons</groupId><artifactId>camunda-commons-bom</artifactId><version>7.22.0</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.camunda.connect</groupId><artifactId>camunda-connect-bom</artifactId><version>7.22.0</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.camunda.bpm</groupId><artifactId>camunda-only-bom</artifactId><version>7.22.0</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.camunda.bpm</groupId><artifactId>camunda-bom</artifactId><version>7.22.0</version><type>pom</type><scope>import</scope></dependency>
      <dependency><groupId>org.camunda.bpm</groupId><artifactId>camunda-core-internal-dependencies</artifactId><version>7.22.0</version><type>pom</type><scope>import</scope></dependency>
    </dependencies>
  </dependencyManagement>
</project>
