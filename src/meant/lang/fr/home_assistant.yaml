# What meant adds for French. Model-written. `language.py` explains each key.
question: "Voulez-vous dire : {} ?"
everywhere: partout
done: C'est fait
dropped: D'accord, je ne fais rien
agree: [oui, ouais, d'accord, exactement, ok, vas-y, oui merci, oui s'il te plaît]
refuse: [non, annule, stop, non merci, laisse tomber]
conjunctions: [et]
unfinished: [le, la, les, du, de, dans, et]
harmless: le la les l un une mon ma mes merci euh maintenant
