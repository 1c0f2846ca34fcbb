javac -J-XX:TieredStopAtLevel=1 -d loose Main.java lib/*.java other/*.java extra/*/*.java
mkdir classes
mv loose/Main.class classes
(cd loose && jar cf ../lib.jar lib/Part*.class other/Signed.class)
keytool -J-XX:TieredStopAtLevel=1 -genkeypair -keystore keys -storepass example -alias maker -keyalg EC -dname CN=Maker -validity 36500
jarsigner -J-XX:TieredStopAtLevel=1 -keystore keys -storepass example lib.jar maker
