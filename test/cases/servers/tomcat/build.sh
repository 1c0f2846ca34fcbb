jars=
for name in annotations-api api catalina coyote jaspic-api jni juli servlet-api util util-scan; do
    jars+=:/usr/share/java/tomcat10-$name.jar
done
javac -J-XX:TieredStopAtLevel=1 -nowarn -cp "$jars" -d classes Main.java
javac -J-XX:TieredStopAtLevel=1 -nowarn -cp "$jars" -d app/WEB-INF/classes Counter.java
