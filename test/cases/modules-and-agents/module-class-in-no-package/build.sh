mkdir mods
touch Loose.class
zip -q mods/lib.jar Loose.class
