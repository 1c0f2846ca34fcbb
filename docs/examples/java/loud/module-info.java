module acme.loud {
    provides java.util.function.UnaryOperator with acme.voice.Voice;
}
