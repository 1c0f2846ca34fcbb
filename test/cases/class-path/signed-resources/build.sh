quick=-J-XX:TieredStopAtLevel=1
javac $quick -d classes Main.java
truncate -s 10 small.bin
truncate -s 100000 sound.bin medium.bin
truncate -s 64M large.bin
zip -q lib.jar *.bin
store='-keystore keys -storepass password'
keytool $quick -genkeypair $store -alias maker -keyalg EC -dname CN=Maker
jarsigner $quick $store lib.jar maker
echo | tee -a small.bin >> medium.bin
zip -q lib.jar small.bin medium.bin
rm *.bin
