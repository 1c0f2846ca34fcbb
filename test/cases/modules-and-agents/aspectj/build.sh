ln -s /usr/share/java/aspectjweaver.jar .
javac -J-XX:TieredStopAtLevel=1 --release 8 -nowarn -g -cp aspectjweaver.jar -d classes shop/*.java
cp -r META-INF classes
