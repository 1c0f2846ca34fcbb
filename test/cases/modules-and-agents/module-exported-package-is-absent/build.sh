echo 'module lib { exports lib; }' > module-info.java
echo 'package lib; public class A {}' > A.java
javac -J-XX:TieredStopAtLevel=1 -nowarn -d lib module-info.java A.java
rm -r lib/lib
