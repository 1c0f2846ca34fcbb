javac -encoding UTF-8 -cp /usr/share/java/asm.jar -d classes *.java
