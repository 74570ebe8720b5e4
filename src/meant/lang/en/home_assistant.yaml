# What meant adds for English. Model-written. `lang/home_assistant.py` explains each key.
question: "Did you mean: {}?"
everywhere: everywhere
done: Done
dropped: Okay, I won't
conjunctions: [and]
unfinished: [the, my, our, a, in, of, at, and, to]
harmless: >-
  a an the my our your some please kindly just now right thanks thank you can could would will i we me us want need like
  let s d to for hey hi hello ok okay um uh er erm oh so well yeah alexa google siri jarvis nabu mycroft computer
  assistant bit little immediately quickly again then also
before:
  - please
  - (can|could|would|will) you [please|just|kindly]
  - (hey|hi|ok|okay) [jarvis|nabu|google|siri|mycroft|computer|assistant]
  - (alexa|computer|jarvis) [please]
  - i (want|need|would like) [you] to
  - (i'd like [you] to|let's|now|just)
after: [please, please, now, right now, for me, thanks, thank you, for me please, again, immediately]

samples:
  area: >-
    kitchen, living room, bedroom, hall, hallway, bathroom, office, garage, dining room, guest room, study, porch, garden,
    attic, cellar, den, lounge, nursery, master bedroom, laundry, pantry, balcony, patio, back yard, workshop, gym, foyer,
    utility room, kids room, conservatory, landing, library, sun room, shed, studio, family room, Anna's room, entrance
  floor: first floor, second floor, ground floor, upstairs, downstairs, basement, top floor, main level, third floor, loft, upper level
  light: >-
    desk lamp, reading light, ceiling light, floor lamp, chandelier, night light, led strip, spotlights, bedside lamp,
    fairy lights, table lamp, pendant, wall sconce, lava lamp, lamp 2, christmas tree, hue go, mirror light, left bulb, cosy nook
  switch: >-
    smart plug, socket, coffee maker, kettle, heater, pump, wall outlet, power strip, charger, printer, iron, sprinkler,
    plug, coffee machine, smart socket, dishwasher, electric blanket, wall switch, plug socket, router
  fan: ceiling fan, desk fan, extractor, air purifier, tower fan, cooker hood, ventilation, exhaust fan
  media_player: tv, television, speaker, stereo, sonos, soundbar, chromecast, projector, hifi, apple tv, echo dot, receiver, kodi
  input_boolean: guest mode, holiday mode, sleep mode, motion alerts, away mode
  climate: thermostat, heat pump, radiator, air conditioner, ac, floor heating, boiler, nest, hall thermostat
  cover: garage door, left blind, roof window, front gate, awning, big curtain, terrace door, roller shutter, right shade, velux
  valve: water valve, gas valve, irrigation, stopcock, garden tap, mains water
  lock: front door, back door, side gate, deadbolt, shed lock, safe, smart lock, cellar door
  binary_sensor: back window, motion sensor, mailbox, fridge door, leak detector, presence sensor, hatch, smoke alarm
  sensor: outdoor temperature, humidity, power usage, battery level, air quality, pool temperature, solar output, co2
  scene: movie night, dinner, relax, good morning, reading, romantic, focus mode, sunset, cinema mode
  script: bedtime routine, leaving home, wake up, feed the cat, panic mode, good night, night mode
  button: doorbell, restart, garage opener, reset filter
  input_button: chime, snooze, reset counter
  vacuum: vacuum, robot vacuum, roomba, roborock, vacuum cleaner, dusty, robot, hoover, wall e, robot vacuum cleaner, neato
  lawn_mower: automower, robomow, shaun, goat, landroid, grasshopper, mowgli
  person: Anna, Tom, Priya, dad, mum, Lars, Mei, grandma, Oliver, Sam
  todo: groceries, work, errands, packing, to do, hardware store, costco, weekend jobs, farmers market
  weather: Berlin, home, Paris, New York, the cabin, Oslo, Madrid
  zone: home, home, work, school, gym, office, park, supermarket
  timer_name: pasta, eggs, tea, laundry, rice, oven, bread, homework, nap, chicken, workout, roast potatoes, cake, parking
  message: >-
    lunch is on the table, we are leaving in five minutes, it is time for bed, the taxi is here, come downstairs,
    the movie is starting, I am home, don't forget your keys, breakfast is served, someone is at the door, wake up everyone
  shopping_list_item: >-
    milk, eggs, olive oil, bread, two lemons, toilet paper, salt and pepper, bananas, dog food, batteries, light bulbs, coffee
  todo_list_item: >-
    milk, call the plumber, water the plants, pay the rent, oranges, clean the oven, buy stamps, walk the dog, new socks,
    fix the bike, put out the bins
  search_query: >-
    the Beatles, jazz, Bohemian Rhapsody, Taylor Swift, Stranger Things, some blues, Hotel California, Miles Davis,
    The Crown, my workout mix, classical music, Dark Side of the Moon, Star Wars, Radio 4, Adele, This American Life,
    Friends, Toy Story, Rolling Stones, songs by Prince, rain sounds, Abbey Road, Better Call Saul, Coldplay, Yesterday,
    The Wire, The Terminal, Garden State, The Attic, Nirvana
  anything: >-
    Bert, nova, big one, blue moon, gizmo, alpha, north side, zigzag, old faithful, Marvin, unit 3, pixel, corner, juniper,
    top shelf, rocket, Hugo, twin peak, buddy, cube, main, sparky, fish tank, orbit, side left, Olaf, tower, island
  thing: >-
    a taxi, a pizza, a table, a train ticket, flowers, a flight, my order, a meeting, an appointment, a hotel, takeaway,
    the report, my account, a recipe, lunch, a birthday, the match, the invoice, a cup of tea, a sandwich
  topic: >-
    politics, the election, football, the stock market, dinosaurs, the moon, world war two, inflation, France, the euro,
    Einstein, traffic, the economy, chess, volcanoes, my schedule, cooking rice, the train to Leeds, this song, that actor
  day: tomorrow, on Monday, next week, tonight, this weekend, at six, at 7 am, on Friday at noon, today, in March, every day

out_of_scope:
  - (set|create|make|add|cancel|remove|delete|turn off|turn on|change|stop) [an|my|the|all] alarm[s] [for] [{day}]
  - (wake me [up]|what alarms are set|is my alarm (on|set)) {day}
  - (remind me [to|about|of]|set a reminder (for|to)) ({todo_list_item}|{thing}) [{day}]
  - (add|put|schedule|remove|delete|cancel|move|clear) ({thing}|the event|everything) [(to|on|from|in) my calendar] [{day}]
  - (what's|what is|what do i have|is there anything) (on my (calendar|list|agenda)|happening|planned|in the news) [{day}]
  - (send|write|reply to|read|check|open|delete|forward) [an|my|the|new] (email|emails|message|text|inbox) [(to|from) {person}] [about {topic}]
  - (call|phone|text|email|tell) {person} [(that|about) ({message}|{topic})]
  - (tweet|post|share|complain) [on (facebook|twitter)] (about {topic}|that {message})
  - (book|order|get me|find [me]|buy|make [me]|cancel|where is|how much is) {thing} [{day}]
  - (what is|who is|tell me about|what do you (think of|know about)|explain|define|look up|search for|any news on|how (big|old|far) is) {topic}
  - "[let's] (play|start|open|launch) [a|the|my] (game|chess|poker|trivia|quiz|solitaire|cards|tic tac toe|sudoku|video game) [game] [with me]"
  - (play|start) a game [of (chess|cards|checkers|bingo)] [with me]
  - (open|launch|turn on|turn off|show [me]|show|go to) [the|my] (app|browser|calendar|contacts|news|map|photos|account|settings|notifications|shuffle|repeat)
  - (read|show|give|get|tell) me [the|my|a] [latest] (news|headlines|joke|story|list|directions|recipe|score|exchange rate)
  - (how do (i|you)|how long to|what do i need to) (cook|bake|boil|make|spell|get to|fix|clean) ({timer_name}|{thing}|{topic})
  - (i (like|love|hate)|save|rate|who (sings|wrote)|what is|what's the name of) (this|that) (song|track|music|band|one)
  - what is (two|15|nine|a hundred) (plus|times|minus|divided by|percent of) (four|20|seven|60)
  - (what time is|when is|when does) ({thing}|the next (train|bus)|the shop (open|close)|sunset) [{day}]
  - (what time is it|what's the time difference|convert the time) in (Tokyo|London|Sydney|California|India)
  - (how are you|good (job|evening)|i am (bored|tired|hungry|back)|what's up|thank you|that's (great|funny)|i had a (good|long) day|who are you)
  - (yes|no|okay|maybe|sure|what|hmm|sorry|please|this one|the|and then|you)
  - (turn|switch|set|change|make|open|close|start|put) [the|my|that]
  - (i|she|he|they|{person}) (turned (on|off)|left|bought|broke|like[s]|painted|forgot|cleaned|opened) the ({light}|{switch}|{cover}|lights|{area}) [yesterday|earlier]
  - (why|when|who|how) (is|was|did|turned (on|off)|does) the ({light}|{switch}|{media_player}|lights) [work|broken|cost]
  - (create|make|start|delete|clear|open|read|remove) [a new|my|the] [shopping|to do|grocery] list
  - (is there|are there|find|recommend|what are) [any|a|some] [good] (restaurants|events|movies|shops|concerts|traffic) [near me|nearby|in town] [{day}]

# The first template of a block, with the first of each choice, is also how a question words the command.
templates:
  responses:
    intents:
      HassLightSet: {color_all: Color set}
  expansion_rules:
    m_lights: (lights|lights|light|lamps|lamp|lighting|bulbs)
    m_our: "[the|my|all the|all|our]"
    m_in: (in|of|for|on|at|inside)
    m_place: <m_in> [the|my] {area}
    m_level: "(on|in) [the] {floor} (|floor)"
    m_here: "[(in|of) (here|this room|the room|my room)]"
    m_switch: (turn|turn|switch|put|power|flip|flick|shut|get|set|cut)
    m_off: (<m_switch> (off|out)|kill|cut|disable|deactivate|extinguish|shut down|power down|stop|no more)
    m_on: ((turn|switch|put|power|flip|flick|get) on|enable|activate|power up|fire up|start [up]|switch back on)
    m_set: (set|change|change|make|turn|put|adjust|switch|alter)
    m_percent: ( percent|%|)
    m_amount: "[a (bit|little [bit]|notch|lot|touch)|slightly|some|more]"
    m_sound: (volume|volume|sound|music|audio|speaker[s]|(speaker|music|media|music player) volume|(sound|volume) level|voice|(volume|sound) (on|of) [the|my|this] (speaker[s]|music|song))
    m_dim: (dim [down]|lower|turn down|soften|reduce|decrease|darken|bring down|tone down|lessen|minimize|cut down)
    m_brighten: (brighten [up]|raise|turn up|increase|boost|bring up|lighten|turn up)
    m_robot: "[robot|robotic|cleaning] (vacuum [cleaner|bot|robot]|hoover|cleaner|robot)"
    m_span: ({timer_minutes:minutes} (minutes|minute|min|mins)|{m_one:minutes} minute|{timer_seconds:seconds} (seconds|secs)|({timer_hours:hours}|{m_one:hours}) (hours|hour) [and {timer_minutes:minutes} minutes]|({m_one:hours} hour|{timer_hours:hours} hours) and a {timer_half:minutes}|({m_one:minutes} minute|{timer_minutes:minutes} minutes) and a {timer_half:seconds}|a {m_quarter:minutes} of an hour)
  lists:
    m_one: {values: [{in: (a|an), out: 1}]}
    m_volume: {values: [{in: "(max|maximum|full|the (maximum|highest level))", out: 100}, {in: "half[ way]", out: 50}]}
    m_warmth: {values: [{in: "warm[er]", out: 2700}, {in: "(cool|cold)[er]", out: 4000}]}
    m_quarter: {values: [{in: quarter, out: 15}]}
    m_color:
      values: [amber, gold, cyan, magenta, violet, teal, lime, indigo, lavender, crimson, beige, coral, light blue, dark blue,
        light green, dark green, dark red, hot pink]
  intents:
    HassTurnOff:
      data:
        - sentences:
            - <m_off> <m_our> <m_lights> <m_place>
            - <m_off> <m_our> {area} <m_lights>
            - "[<m_switch>] <m_our> ({area} <m_lights> (off|out)|<m_lights> ((off|out);<m_place>))"
            - (darken|black out) [the] {area}
            - no <m_lights> <m_place>
            - <m_off> <m_our> (<m_lights> <m_level>|{floor} <m_lights>)
          slots: {domain: light}
          response: lights_area
        - sentences:
            - <m_off> [the|my|our] [room] <m_lights> <m_here>
            - "[<m_switch>|i want|i need|make] [the|my] [room] <m_lights> [go] (off|out) <m_here>"
            - (make (it|the room) dark|no <m_lights>) <m_here>
          slots: {domain: light}
          requires_context: {area: {slot: true}}
          response: lights_area
        - sentences:
            - <m_off> (all the|all|every) <m_lights> [everywhere|in the [whole] house|at home]
            - <m_off> [the|my] (house|home) <m_lights>
            - all [the] <m_lights> (off|out)
          slots: {domain: light}
          response: light_all
        - sentences:
            - <m_off> <m_our> (fans|fan) (<m_place>|<m_level>)
            - <m_off> <m_our> {area} (fans|fan)
          slots: {domain: fan}
          response: fans_area
        - sentences:
            - <m_off> [the|my] (fans|fan) <m_here>
          slots: {domain: fan}
          requires_context: {area: {slot: true}}
          response: fans_area
        - sentences:
            - <m_off> [the|my] {name} [<m_place>]
            - <m_off> [the|my] {name}
            - "[<m_switch>|i want|i need] [the|my] {name} (off|to off)"
            - make [the|my] {name} (turn|switch) off
            - (unplug|cut [the] power to|disconnect) [the|my] {name}
          requires_context: {domain: [light, switch, fan, media_player, input_boolean, climate]}
        - sentences:
            - (close|shut|lower|draw|pull down|roll down|put down) <m_our> {cover_classes:device_class} (<m_place>|<m_level>)
            - (close|shut|lower|draw|pull down|roll down|put down) <m_our> {area} {cover_classes:device_class}
            - "[put|roll|pull] [the] {area} {cover_classes:device_class} down"
          slots: {domain: cover}
          response: cover_device_class
        - sentences:
            - (close|shut|draw|pull down|roll down|put down) [the|my] {cover_classes:device_class} <m_here>
            - "[put|roll|pull] [the] {cover_classes:device_class} down"
          slots: {domain: cover}
          requires_context: {area: {slot: true}}
          response: cover_device_class
    HassTurnOn:
      data:
        - sentences:
            - <m_on> <m_our> <m_lights> <m_place>
            - <m_on> <m_our> {area} <m_lights>
            - "[turn|switch|put|flip|get] <m_our> ({area} <m_lights> [back] on|<m_lights> (on;<m_place>))"
            - ((i need|give me|i want) [some] light|(it's|it is) dark) <m_place>
            - <m_on> <m_our> (<m_lights> <m_level>|{floor} <m_lights>)
          slots: {domain: light}
          response: lights_area
        - sentences:
            - <m_on> [the|my|our] [room] <m_lights> <m_here>
            - "[turn|switch|put|flip|get|i want|i need] [the|my|some] [room] <m_lights> [back] on <m_here>"
            - (i need|give me|can we have) [some] light <m_here>
            - (it's|it is) [so|very|really|getting] dark <m_here>
          slots: {domain: light}
          requires_context: {area: {slot: true}}
          response: lights_area
        - sentences:
            - <m_on> <m_our> (fans|fan) (<m_place>|<m_level>)
            - <m_on> <m_our> {area} (fans|fan)
          slots: {domain: fan}
          response: fans_area
        - sentences:
            - <m_on> [the|my] (fans|fan) <m_here>
          slots: {domain: fan}
          requires_context: {area: {slot: true}}
          response: fans_area
        - sentences:
            - <m_on> [the|my] {name} [<m_place>]
            - <m_on> [the|my] {name}
            - "[turn|switch|put|power|get|i want|i need] [the|my] {name} ([back] on|to on)"
            - make [the|my] {name} (turn|switch) on
          requires_context: {domain: [light, switch, fan, media_player, input_boolean, climate]}
        - sentences:
            - (open|raise|pull up|roll up|put up|open up) <m_our> {cover_classes:device_class} (<m_place>|<m_level>)
            - (open|raise|pull up|roll up|put up|open up) <m_our> {area} {cover_classes:device_class}
            - "[put|roll|pull] [the] {area} {cover_classes:device_class} up"
          slots: {domain: cover}
          response: cover_device_class
        - sentences:
            - (open|pull up|roll up|put up) [the|my] {cover_classes:device_class} <m_here>
            - "[put|roll|pull] [the] {cover_classes:device_class} up"
          slots: {domain: cover}
          requires_context: {area: {slot: true}}
          response: cover_device_class
    HassLightSet:
      data:
        - sentences:
            - (set|dim|brighten|turn|put|lower|raise|change) ([the] <m_lights> <m_place>|[the] {area} <m_lights>) [down|up||||] (to|at) {brightness}<m_percent>
          slots: {domain: light}
          response: brightness
        - sentences:
            - (set|dim|brighten|turn|put|lower|raise|change) [the|my] <m_lights> (to|at) ({brightness}<m_percent>|{brightness_level:brightness}) <m_here>
          slots: {domain: light}
          requires_context: {area: {slot: true}}
          response: brightness
        - sentences:
            - (set|dim|brighten|put) [the|my] {name} (to|at) {brightness}<m_percent>
          requires_context: {domain: [light]}
          response: brightness
        - sentences:
            - <m_set> ([the|my] <m_lights> <m_place>|[the|my] {area} <m_lights>) [to|into|color to|colour to] ({color}|{m_color:color})
            - <m_set> [the] (colour|color) of [the] <m_lights> <m_place> to ({color}|{m_color:color})
          slots: {domain: light}
          response: color
        - sentences:
            - <m_set> [the|my] [room] <m_lights> [to|to|into|color to|colour to|colors to|to a|more] ({color}|{m_color:color}) [color|colour|hue|shade|||] <m_here>
            - <m_set> [the] ((colour|color|hue|shade) of [the] <m_lights>|light (colour|color)) to ({color}|{m_color:color}) [colour|color]
            - make (it|the room) ({color}|{m_color:color}) <m_here>
            - (i want|i'd like|give me|use|switch to) [some|a] ({color}|{m_color:color}) [colored|coloured||] <m_lights> <m_here>
            - (i want|i'd like) the <m_lights> [to be] ({color}|{m_color:color})
          slots: {domain: light}
          requires_context: {area: {slot: true}}
          response: color
        - sentences:
            - <m_set> all the <m_lights> [in the house] to ({color}|{m_color:color})
            - <m_set> [the|my] ((house|home) <m_lights>|<m_lights> (in|of) (the|my) (house|home)) [color] [to] ({color}|{m_color:color})
          slots: {domain: light}
          response: color_all
        - sentences:
            - <m_set> [the|my] {name} [to|colour to] ({color}|{m_color:color})
          requires_context: {domain: [light]}
          response: color
        - sentences:
            - <m_set> [the|my] <m_lights> [to|to a|a bit|more] {m_warmth:temperature} [tone|color||] <m_here>
          slots: {domain: light}
          requires_context: {area: {slot: true}}
          response: temperature
        # Home Assistant has no step up or down for lights, so these set a level.
        - sentences:
            - dim the lights <m_place>
            - <m_dim> [the|my] [brightness of the||] <m_lights> <m_place>
            - <m_dim> [the|my] {area} (<m_lights>|brightness) <m_amount>
            - (dim [the] {area}|make [the] {area} [<m_lights>] <m_amount> (dimmer|darker)|turn [the] {area} <m_lights> down)
          slots: {domain: light, brightness: 30}
          response: brightness
        - sentences:
            - (dim|lower|turn down) the lights
            - <m_dim> [the|my] [room||] (<m_lights>|<m_lights>|[light] brightness|light (level|intensity)|(brightness|intensity|level) of [the] <m_lights>) <m_amount> <m_here>
            - (make|turn|set|i want|bring|change|adjust) [the|my] <m_lights> <m_amount> (dimmer|darker|lower|softer|down|down|less bright|[to] (dim|low)|to a (lower|dimmer) (level|setting))
            - make (it|the room) <m_amount> (dimmer|darker|less bright) <m_here>
            - ((it's|it is|the <m_lights> (are|is)) too bright|[i want|i need|give me] (less|dimmer|softer|dim|low|lower) <m_lights>) <m_here>
          slots: {domain: light, brightness: 30}
          requires_context: {area: {slot: true}}
          response: brightness
        - sentences:
            - (dim|turn down|lower) [the|my] {name} <m_amount>
            - make [the|my] {name} <m_amount> (dimmer|darker|less bright)
          slots: {brightness: 30}
          requires_context: {domain: [light]}
          response: brightness
        - sentences:
            - brighten the lights <m_place>
            - <m_brighten> [the|my] [brightness of the||] <m_lights> <m_place>
            - <m_brighten> [the|my] {area} (<m_lights>|brightness) <m_amount>
            - (brighten [up] [the] {area}|make [the] {area} [<m_lights>] <m_amount> brighter|turn [the] {area} <m_lights> up)
          slots: {domain: light, brightness: 100}
          response: brightness
        - sentences:
            - (brighten|raise|turn up) the lights
            - <m_brighten> [the|my] [room||] (<m_lights>|<m_lights>|[light] brightness|light (level|intensity)|(brightness|intensity|level) of [the] <m_lights>) <m_amount> <m_here>
            - (make|turn|set|i want|bring|change|adjust) [the|my] <m_lights> <m_amount> (brighter|higher|up|up|all the way up|[more] bright|[to] (high|full [power|brightness])|to a (higher|brighter) (level|setting))
            - "[i want|i need|give me|can i have] [some] (more|brighter) (light|lights|brightness) <m_here>"
            - (make (it|the room) <m_amount> (brighter|lighter)|brighten [up] (it|the room|this room)) <m_here>
            - ((it's|it is|the <m_lights> (are|is)) too (dark|dim)) <m_here>
          slots: {domain: light, brightness: 100}
          requires_context: {area: {slot: true}}
          response: brightness
        - sentences:
            - (brighten|turn up) [the|my] {name} <m_amount>
            - make [the|my] {name} <m_amount> brighter
          slots: {brightness: 100}
          requires_context: {domain: [light]}
          response: brightness
    HassSetVolume:
      data:
        - sentences:
            - (set|put|adjust|change|raise|lower) [the|your] <m_sound> (to|at) [level|||] {volume:volume_level}<m_percent>
            - volume [to|at] {volume:volume_level}<m_percent>
            - (set|put|turn|turn up|raise|increase|lower) [the|your] <m_sound> [up] (to|on|at) {m_volume:volume_level}
          requires_context: {area: {slot: true}}
    HassSetVolumeRelative:
      data:
        - sentences:
            - (turn up|raise|increase|boost|crank up|pump up|bring up) [the|your|my] <m_sound> <m_amount>
            - (turn|crank|bring|put) (it|this|that|[the|your] <m_sound>) up <m_amount>
            - "[(make|play) (it|this|[the] <m_sound>)|speak|talk|be|say (it|that)] <m_amount> (louder|louder|higher|[more] loudly|loud)"
            - (speak up|get louder|turn up|(set|move|adjust|turn) [the] <m_sound> (higher|high|up)|more volume)
            - ((it's|it is|that's|you are|you're|the <m_sound> is) too (quiet|low|soft)|i (can't|cannot|can not|can (hardly|barely)) hear [you|it|the music|a thing])
          slots: {volume_step: up}
          requires_context: {area: {slot: true}}
        - sentences:
            - (turn down|lower|decrease|reduce|bring down|drop|soften|cut down|quiet) [the|your|my] <m_sound> <m_amount>
            - (turn|bring|put|keep) (it|this|that|[the|your] <m_sound>) down <m_amount>
            - "[(make|play) (it|this|[the] <m_sound>)|speak|talk|be] <m_amount> (quieter|softer|lower|more (quietly|softly)|less loud)"
            - "[it's|it is|that's|you are|you're|[the|your] <m_sound> is] (too|really|very) (loud|noisy)"
            - (less volume|quiet down|turn down|(set|move|adjust|turn) [the] <m_sound> (lower|low|down))
          slots: {volume_step: down}
          requires_context: {area: {slot: true}}
        - sentences:
            - (turn up|raise|crank up) [the] (<m_sound> <m_place>|{area} <m_sound>)
            - "[make it] louder <m_place>"
          slots: {volume_step: up}
        - sentences:
            - (turn down|lower|reduce) [the] (<m_sound> <m_place>|{area} <m_sound>)
            - "[make it] quieter <m_place>"
          slots: {volume_step: down}
        - sentences:
            - (turn up [the] {name}|turn [the] {name} up|make [the] {name} louder|raise the volume (on|of) [the] {name}) <m_amount>
          slots: {volume_step: up}
          requires_context: {domain: [media_player]}
        - sentences:
            - (turn down [the] {name}|turn [the] {name} down|make [the] {name} quieter|lower the volume (on|of) [the] {name}) <m_amount>
          slots: {volume_step: down}
          requires_context: {domain: [media_player]}
    HassMediaPlayerMute:
      data:
        - sentences:
            - (mute|silence) [the|your|my|all] <m_sound>
            - (turn off|switch off|shut off|shut down|kill|cut|disable) [the|your|all] (sound[s]|[media] volume|audio|speaker[s])
            - (turn|switch|shut) [the|your] (sound|volume|audio) off
            - "[(put|set|turn|switch|change) (it|yourself|[the] <m_sound>)|go|be] (on|to) (mute|silent) [mode]"
            - ((enter|activate|turn on|enable) (silent|quiet|mute) mode|(go|stay|keep) (silent|quiet)|speakers off)
            - (be (quiet|silent)|silence|quiet|hush|shush|shut up|keep quiet|mute (it|yourself)|no (sound|noise)|sound off|stop (talking|speaking|the noise))
          requires_context: {area: {slot: true}}
        - sentences:
            - (mute|silence) [the] (<m_sound> <m_place>|{area} [<m_sound>])
        - sentences:
            - (mute|silence) [the|my] {name}
            - put [the|my] {name} on mute
          requires_context: {domain: [media_player]}
    HassMediaPlayerUnmute:
      data:
        - sentences:
            - unmute [the|your|my] <m_sound>
            - ((turn|switch|put) [the] (sound|volume|audio) [back] on|turn on [the] (sound|audio)|(turn off|cancel) mute)
          requires_context: {area: {slot: true}}
        - sentences:
            - unmute [the] (<m_sound> <m_place>|{area} [<m_sound>])
    HassMediaPause:
      data:
        - sentences:
            - (pause|stop|hold|halt) [the|this|my] (music|song|playback|movie|show|podcast|video|radio)
            - (stop playing|pause (it|this|that)|turn off the music|turn the music off)
          requires_context: {area: {slot: true}}
        - sentences:
            - (pause|stop) [the] (music|playback) <m_place>
    HassMediaUnpause:
      data:
        - sentences:
            - (resume|continue|unpause) [the|my] (music|song|playback|playing|movie|show|podcast)
            - (keep|carry on|go on) playing
          requires_context: {area: {slot: true}}
    HassMediaNext:
      data:
        - sentences:
            - (play|go to|skip to|move to) [the] next (song|track|one|episode)
            - (skip (it|this one|ahead)|change the (song|track))
          requires_context: {area: {slot: true}}
    HassVacuumStart:
      data:
        - sentences:
            - (start|run|turn on|switch on|activate|send out|launch|power up|start up) [the|my] {name}
            - (tell|get|have|ask|make|set) [the|my] {name} [to] (clean|start [cleaning]|vacuum)
            - (turn|switch|put) [the|my] {name} on
          requires_context: {domain: [vacuum]}
        - sentences:
            - (start|begin|do the|do some|time for|initiate) (vacuuming|cleaning|hoovering)
            - (start|run|turn on|switch on|activate|power up|initiate) [the|my] <m_robot>
            - (turn|switch|put) [the|my] <m_robot> on
            - (vacuum|clean|hoover|sweep) [up] [the|my] (house|home|floor[s]|carpet[s]|flat|apartment|whole house)
          requires_context: {domain: [vacuum]}
    HassVacuumReturnToBase:
      data:
        - sentences:
            - send [the|my] {name} (back to its dock|home|back|to [the|its] (dock|base|charger))
            - (dock|park|stop|turn off|switch off) [the|my] {name}
          requires_context: {domain: [vacuum]}
        - sentences:
            - (stop (vacuuming|cleaning)|(dock|park|stop) [the|my] <m_robot>)
          requires_context: {domain: [vacuum]}
    HassVacuumCleanArea:
      data:
        - sentences:
            - (vacuum|hoover|sweep|clean up) [the|my] {area} [floor|carpet]
            - (start (vacuuming|cleaning)|run the vacuum) [in] [the] {area}
        - sentences:
            - clean [the] {area} with [the|my] {name}
            - ((make|have|get|tell) [the|my] {name} [to] (clean|vacuum) [the] {area}|(use|run) [the|my] {name} in [the] {area})
          requires_context: {domain: [vacuum]}
    HassClimateSetTemperature:
      data:
        - sentences:
            - (set|turn|put) [the] (heating|heat|thermostat|temperature) <m_place> (to|at) {temperature} [degrees]
            - (heat|cool|warm) [up|down] [the] {area} to {temperature} [degrees]
            - make it {temperature} degrees <m_place>
        - sentences:
            - (set|turn|put) [the] (heating|heat|thermostat) (to|at|up to|down to) {temperature} [degrees]
            - make it {temperature} degrees <m_here>
          requires_context: {area: {slot: true}}
    HassGetCurrentTime:
      data:
        - sentences: ["what time is it", "(tell me|give me|do you (know|have)|got) the [current] time", "do you know what time it is"]
    HassGetCurrentDate:
      data:
        - sentences: ["what (day|date) is (it [today]|today)", "(tell|give) me (the|today's) date", "what day of the (week|month) is it"]
    HassGetWeather:
      data:
        - sentences:
            - (what's|how's|how is|what is) [the] weather [like] [today|outside|right now]
            - (is it (raining|sunny|snowing|cold|warm)|what's it like) (outside|out|today)
            - "[give me|tell me|check] [the] [current|today's] weather [report]"
    HassShoppingListAddItem:
      data:
        - sentences:
            - (add|put|write) {shopping_list_item:item} (to|on|onto) [the|my|our] (shopping|grocery) list
            - we (need|are out of) {shopping_list_item:item} on the shopping list
          response: item_added
    HassStartTimer:
      data:
        - sentences:
            - (set|start|give me|put on|make|i need) [a] (timer|countdown) (for|of) <m_span>
            - "[set|start] [a] timer for <m_span>"
            - (count down|time) <m_span>
        - sentences:
            - (set|start) a {timer_name:name} timer for <m_span>
        - sentences:
            - "{timer_command:conversation_command} in ({m_one:hours} hour|{m_one:minutes} minute|{timer_half:minutes} an hour)"
          response: command
    HassCancelTimer:
      data:
        - sentences: ["(cancel|delete|clear|end|kill|turn off|get rid of) [the|my|that] (timer|countdown)"]
    HassTimerStatus:
      data:
        - sentences: ["how (long|much longer) [is] [left] (on|for|until) [the|my] timer", "check [the|my] timer[s]"]
