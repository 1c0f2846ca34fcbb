zip -q my-native-1.0.jar args
