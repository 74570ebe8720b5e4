# What meant adds for German. Model-written. `lang/home_assistant.py` explains each key.
question: "Meinst du: {}?"
everywhere: überall
done: Erledigt
dropped: Okay, dann nicht
conjunctions: [und]
unfinished: [der, die, das, dem, den, im, in, und]
harmless: bitte mal doch jetzt danke hallo hey ok okay äh ähm der die das den dem ein eine einen mein meine kannst du mir dann auch

samples:
  area: Küche, Wohnzimmer, Schlafzimmer, Flur, Bad, Büro, Garage, Esszimmer, Gästezimmer, Garten, Kinderzimmer, Terrasse, Werkstatt, Diele
  floor: Erdgeschoss, Obergeschoss, Keller, Dachgeschoss, erster Stock, zweite Etage
  light: Stehlampe, Leselampe, Deckenlicht, Nachtlicht, Lichterkette, Schreibtischlampe, kleine Lampe, Spiegelleuchte
  switch: Steckdose, Kaffeemaschine, Wasserkocher, Pumpe, Drucker, Ladegerät
  fan: Deckenventilator, Lüftung, Luftreiniger, Dunstabzug
  media_player: Fernseher, Lautsprecher, Radio, Sonos, Stereoanlage, Beamer
  input_boolean: Gastmodus, Urlaubsmodus
  climate: Thermostat, Heizkörper, Klimaanlage, Fußbodenheizung
  cover: Garagentor, linkes Rollo, Dachfenster, Markise, großer Vorhang
  valve: Hauptventil, Bewässerung, Gashahn
  lock: Haustür, Hintertür, Gartentor, Kellerschloss
  binary_sensor: Bewegungsmelder, Briefkasten, Kühlschranktür, Rauchmelder
  sensor: Außentemperatur, Luftfeuchtigkeit, Stromverbrauch, Akkustand
  scene: Filmabend, Abendessen, Entspannung, Guten Morgen
  script: Schlafenszeit, Haus verlassen, Katze füttern
  vacuum: Staubsauger, Saugroboter, Roomba, Robbi
  todo: Einkauf, Arbeit, Baumarkt, Packliste
  zone: zu Hause, Arbeit, Schule
  timer_name: Nudeln, Eier, Tee, Wäsche, Reis, Ofen, Kuchen
  message: das Essen ist fertig, wir fahren gleich los, das Taxi ist da, kommt bitte runter
  shopping_list_item: Milch, Eier, Olivenöl, Brot, zwei Zitronen, Klopapier
  todo_list_item: Milch, Blumen gießen, Miete zahlen, Fahrrad reparieren
  anything: Bert, Nova, Ecke, Nordseite, Marvin, Insel, Würfel, Hugo, Aquarium, Turm, Regal oben

out_of_scope:
  - (stell|lösche|setze) [einen|den|meinen] Wecker [für morgen|auf sieben Uhr]
  - erinnere mich [morgen] an {todo_list_item}
  - (schreib|sende|lies) [eine|meine] (E-Mail|Nachricht) [an {person}]
  - (ruf {person} an|was steht [heute|morgen] in meinem Kalender|was gibt es Neues)
  - (bestell|buche|finde) [mir] (ein Taxi|eine Pizza|einen Tisch|eine Fahrkarte|ein Hotel)
  - (was ist|wer ist|erzähl mir etwas über|wie alt ist) ({person}|der Mond|die Inflation|Frankreich|Einstein)
  - (erzähl mir einen Witz|wie geht es dir|mir ist langweilig|danke|ja|nein|vielleicht)
  - "[lass uns] (Schach|ein Spiel|Karten) spielen"
  - (ich habe|{person} hat) [gestern] (die|das) ({light}|{switch}) (gekauft|repariert|vergessen)
  - (mach|schalte|stell|öffne) [das|die|mal]
