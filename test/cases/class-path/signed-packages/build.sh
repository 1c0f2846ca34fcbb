quick=-J-XX:TieredStopAtLevel=1
echo 'package core; class Engine {} class Wheel {} class SameSigner {} class OtherSigner {} class Unsigned {} class Added {}' > Core.java
echo 'package open; class Signed {} class Unsigned {}' > Open.java
echo 'package extra; class Added {} class Unsigned {}' > Extra.java
echo 'package bent; class Part {}' > Bent.java
javac $quick -d out *.java
cd out
zip -q ../first.jar core/Engine.class core/Wheel.class open/Signed.class bent/Part.class
zip -q ../same.jar core/SameSigner.class
zip -q ../other.jar core/OtherSigner.class
zip -q ../plain.jar Main.class */Unsigned.class
store='-keystore keys -storepass password'
keytool $quick -genkeypair $store -alias maker -keyalg Ed25519 -dname CN=Maker
keytool $quick -genkeypair $store -alias other -keyalg EC -dname CN=Other
jarsigner $quick $store -digestalg SHA-256 ../first.jar maker
jarsigner $quick $store -sigfile AGAIN ../same.jar maker
jarsigner $quick $store ../other.jar other
echo >> bent/Part.class
zip -q ../first.jar */Added.class bent/Part.class
