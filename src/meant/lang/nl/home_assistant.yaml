# What meant adds for Dutch. Model-written. `lang/home_assistant.py` explains each key.
question: "Bedoel je: {}?"
everywhere: overal
done: Gedaan
dropped: Oké, dan niet
conjunctions: [en]
unfinished: [de, het, van, en]
harmless: de het een mijn even alsjeblieft alstublieft bedankt nu eh
