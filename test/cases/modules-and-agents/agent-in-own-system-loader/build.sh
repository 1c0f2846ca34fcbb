javac -J-XX:TieredStopAtLevel=1 -d classes Main.java
echo 'Premain-Class: Agent' >manifest
jar -J-XX:TieredStopAtLevel=1 cfm agent.jar manifest -C classes Agent.class
rm classes/Agent.class
