# What meant adds for Spanish. Model-written. `lang/home_assistant.py` explains each key.
question: "¿Quieres decir: {}?"
everywhere: en toda la casa
done: Hecho
dropped: Vale, no hago nada
conjunctions: ["y", e]
unfinished: [el, la, los, las, del, de, en]
harmless: el la los las un una mi mis gracias por favor ahora eh
