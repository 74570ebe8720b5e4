# What meant adds for Spanish. Model-written. `language.py` explains each key.
question: "¿Quieres decir: {}?"
everywhere: en toda la casa
done: Hecho
dropped: Vale, no hago nada
agree: [sí, si, vale, claro, correcto, ok, adelante, sí por favor]
refuse: ["no", cancela, para, no gracias, déjalo]
conjunctions: ["y", e]
unfinished: [el, la, los, las, del, de, en]
harmless: el la los las un una mi mis gracias por favor ahora eh
