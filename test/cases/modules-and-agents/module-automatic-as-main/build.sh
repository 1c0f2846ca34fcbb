javac -J-XX:TieredStopAtLevel=1 -nowarn -d classes Main.java
mkdir classes/META-INF
printf 'Main-Class: tool.Main\nImplementation-Version: 9\n' > classes/META-INF/MANIFEST.MF
(cd classes && zip -qr ../tool-3.jar .)
