# What meant adds for Dutch. Model-written. `language.py` explains each key.
question: "Bedoel je: {}?"
everywhere: overal
done: Gedaan
dropped: Oké, dan niet
agree: [ja, jazeker, klopt, graag, ok, oké, doe maar]
refuse: [nee, annuleer, stop, nee bedankt, laat maar]
conjunctions: [en]
unfinished: [de, het, van, en]
harmless: de het een mijn even alsjeblieft alstublieft bedankt nu eh
