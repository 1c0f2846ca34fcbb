javac -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -cp /usr/share/java/xerial-sqlite-jdbc.jar -d classes Main.java
