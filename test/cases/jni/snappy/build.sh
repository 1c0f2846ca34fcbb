javac -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -cp /usr/share/java/snappy-java.jar -d classes Main.java
