mkdir -p src/{app,lib,gone}
echo 'module app { requires lib; }' > src/app/module-info.java
echo 'module lib { requires gone; }' > src/lib/module-info.java
echo 'module gone {}' > src/gone/module-info.java
javac -J-XX:TieredStopAtLevel=1 -nowarn -d mods --module-source-path src -m app
rm -r mods/gone
