# What meant adds for Italian. Model-written. `lang/home_assistant.py` explains each key.
question: "Intendi: {}?"
everywhere: ovunque
done: Fatto
dropped: Va bene, non faccio nulla
conjunctions: [e, ed]
unfinished: [il, la, le, nel, nella, del, della, in]
harmless: il lo la i gli le l un una mio mia grazie per favore adesso ora
