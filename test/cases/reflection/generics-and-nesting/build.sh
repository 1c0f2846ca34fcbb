javac -encoding UTF-8 -parameters -d classes *.java
