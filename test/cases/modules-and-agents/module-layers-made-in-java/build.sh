javac -J-XX:TieredStopAtLevel=1 -nowarn -d mods --module-source-path src -m host,plugin,helper
mkdir plugins
mv mods/helper plugins
(cd mods/plugin && zip -qr ../../plugins/plugin.jar .)
rm -r mods/plugin
