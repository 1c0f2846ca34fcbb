javac -J-XX:TieredStopAtLevel=1 -d classes Main.java Show.java
javac -J-XX:TieredStopAtLevel=1 -d first First.java
javac -J-XX:TieredStopAtLevel=1 -d second Second.java
echo 'Premain-Class: First' >manifest
jar -J-XX:TieredStopAtLevel=1 cfm first.jar manifest -C first .
echo 'Premain-Class:  Second ' >manifest
jar -J-XX:TieredStopAtLevel=1 cfm second.jar manifest -C second .
