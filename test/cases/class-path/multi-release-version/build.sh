javac -J-XX:TieredStopAtLevel=1 -d root Main.java
mkdir -p root/base root/META-INF/versions/{9/old,11/new}
touch root/{,META-INF/versions/{9,11}/}edition.txt root/base/file.txt root/META-INF/versions/{9/old,11/new}/file.txt
echo 'Multi-Release: true' > root/META-INF/MANIFEST.MF
(cd root && zip -qr ../lib.jar .)
