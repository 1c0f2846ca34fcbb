javac -encoding UTF-8 -cp /usr/share/java/jackson-core.jar:/usr/share/java/jackson-databind.jar:/usr/share/java/jackson-annotations.jar -d classes *.java
