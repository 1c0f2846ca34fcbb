javac -J-XX:TieredStopAtLevel=1 -d classes Main.java
echo 'Premain-Class: Main' >manifest
jar -J-XX:TieredStopAtLevel=1 cfm agent.jar manifest -C classes .
