javac="javac -J-XX:TieredStopAtLevel=1 -nowarn"
$javac -d mods --module-source-path src -m lib,other,left.out
$javac -d classes Main.java Helper.java patch/lib/*.java patch/lib/added/*.java src/other/other/inner/*.java \
  --add-exports java.base/jdk.internal.misc=ALL-UNNAMED
mkdir -p first/lib
mv classes/lib/Library.class first/lib
(cd classes && zip -qr ../second.jar lib/added)
