javac="javac -J-XX:TieredStopAtLevel=1 -nowarn"
$javac --patch-module java.base=src/base -d base $(find src/base -name '*.java')
$javac --patch-module java.sql=src/sql -d sql src/sql/java/sql/*.java
echo 'patched in' > base/note.txt
(cd sql && zip -qr ../sql.jar .)
$javac --patch-module java.base=base --patch-module java.sql=sql.jar --add-exports java.base/jdk.extra=ALL-UNNAMED Main.java
