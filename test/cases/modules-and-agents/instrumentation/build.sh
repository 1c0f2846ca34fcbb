javac -J-XX:TieredStopAtLevel=1 -d classes *.java
for name in Early Booted Appended; do
    jar -J-XX:TieredStopAtLevel=1 cf $name.jar -C classes $name.class
    rm classes/$name.class
done
mkdir -p 'agent/boot jars'
mv Early.jar 'agent/boot jars'
printf 'Premain-Class: Main\nBoot-Class-Path: absent.jar boot%%20jars/Early.jar\n' >manifest
jar -J-XX:TieredStopAtLevel=1 cfm agent/agent.jar manifest -C classes Main.class
