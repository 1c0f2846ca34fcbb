javac -J-XX:TieredStopAtLevel=1 -d classes *.java
mkdir -p 'a folder' service/META-INF/services
mv classes/InFolder.class 'a folder'
echo ByService >service/META-INF/services/java.lang.Runnable
mv classes/ByService.class service
echo 'Class-Path: ByManifest.jar' >manifest
jar -J-XX:TieredStopAtLevel=1 cfm service.jar manifest -C service .
for name in ByManifest ByJarUrl ByMethod; do
    jar -J-XX:TieredStopAtLevel=1 cf $name.jar -C classes $name.class
    rm classes/$name.class
done
