<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>extractbench</groupId>
  <artifactId>kreuzberg-driver</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>dev.kreuzberg</groupId>
      <artifactId>kreuzberg</artifactId>
      <version>4.10.2</version>
    </dependency>
  </dependencies>
</project>
