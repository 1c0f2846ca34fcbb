javac -encoding UTF-8 -cp /usr/share/java/js.jar -d classes *.java
