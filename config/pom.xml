<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.tallywatch</groupId>
    <artifactId>tallywatch-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>tallywatch-config</artifactId>
  <description>Reads vmanomaly's YAML and CloudKitty's INI into the settings of the other modules.</description>

  <dependencies>
    <dependency>
      <groupId>io.tallywatch</groupId>
      <artifactId>tallywatch-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tallywatch</groupId>
      <artifactId>tallywatch-reader</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tallywatch</groupId>
      <artifactId>tallywatch-writer</artifactId>
    </dependency>
    <dependency>
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
    </dependency>
    <dependency>
      <groupId>io.tallywatch</groupId>
      <artifactId>tallywatch-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.networknt</groupId>
      <artifactId>json-schema-validator</artifactId>
      <version>2.0.8</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
