# What meant adds for Italian. Model-written. `language.py` explains each key.
question: "Intendi: {}?"
everywhere: ovunque
done: Fatto
dropped: Va bene, non faccio nulla
agree: [sì, si, certo, esatto, ok, va bene, sì grazie]
refuse: ["no", annulla, stop, no grazie, lascia stare]
conjunctions: [e, ed]
unfinished: [il, la, le, nel, nella, del, della, in]
harmless: il lo la i gli le l un una mio mia grazie per favore adesso ora
