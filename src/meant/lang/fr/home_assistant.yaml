# What meant adds for French. Model-written. `lang/home_assistant.py` explains each key.
question: "Voulez-vous dire : {} ?"
everywhere: partout
done: C'est fait
dropped: D'accord, je ne fais rien
conjunctions: [et]
unfinished: [le, la, les, du, de, dans, et]
harmless: le la les l un une mon ma mes merci euh maintenant
