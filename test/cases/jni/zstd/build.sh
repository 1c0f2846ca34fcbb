javac -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -cp /usr/share/java/zstd-jni.jar -d classes Main.java
