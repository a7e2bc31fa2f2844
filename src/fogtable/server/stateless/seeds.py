"""Seeds that a person can read out, such as `oddly-softly-brisk-otter`."""

import secrets

_ADVERBS = """
    ably aptly barely blithely boldly bravely briefly brightly briskly broadly busily calmly
    cheerily clearly cleverly closely coolly crisply curiously daily dearly deeply deftly dimly
    doubly dreamily drily duly eagerly easily evenly fairly faintly finely firmly fondly frankly
    freely freshly fully gently gladly grandly greatly gruffly handily happily hardly hastily
    highly hugely humbly idly jointly justly keenly kindly largely lazily lightly loosely loudly
    luckily meekly merrily mildly mostly namely nearly neatly newly nicely nimbly nobly oddly
    openly partly plainly politely promptly proudly purely quaintly quickly quietly rarely
    readily really richly roughly safely sharply shyly simply sleepily slowly slyly smartly
    smoothly snugly softly solidly soundly steadily sternly stoutly surely sweetly swiftly
    tidily truly vaguely vastly vividly warily warmly wholly widely wildly wisely wryly
"""
_ADJECTIVES = """
    agile airy alert amber ample ancient azure balmy bold bouncy brave breezy bright brisk calm
    candid cheery chilly clever cloudy cosmic cosy crafty crimson crisp curious curly dainty
    dapper daring dewy dizzy dusty eager early earnest fancy fleet fluffy foggy frosty frugal
    gallant gentle giddy glossy golden grand hardy hazy hearty honest humble icy ivory jaunty
    jolly keen kind lanky leafy lively lofty loyal lucid lucky lunar mellow merry mighty misty
    modest mossy nimble noble olive patient perky placid plucky polar prim proud quaint quick
    quiet rapid regal rosy royal rugged rustic sandy serene shaggy shiny silent silky silver
    sleek snowy solar spry stately steady stormy sturdy sunny swift tawny tidy tiny upbeat
    valiant velvet vivid wary windy wise witty woolly young zany zesty
"""
_ANIMALS = """
    alpaca ant antelope badger bat bear beaver bee beetle bison bobcat buffalo camel caribou
    carp cat cheetah cobra cod condor cougar coyote crab crane cricket crow deer dingo dolphin
    donkey dove duck eagle eel egret elk emu falcon ferret finch fox frog gazelle gecko gerbil
    gibbon giraffe goat goose gopher grouse gull hamster hare hawk hedgehog heron horse ibex
    ibis iguana impala jackal jaguar jay kestrel kiwi koala lark lemur leopard lion lizard llama
    lobster lynx macaw magpie marmot marten mink mole moose moth mouse newt ocelot octopus
    okapi orca osprey otter owl panda parrot pelican penguin pike plover pony puffin puma quail
    rabbit raven robin salmon seal shrew sloth snail sparrow squid stoat stork swan tapir tiger
    toad toucan trout turtle vole walrus whale wolf wombat wren yak zebra
"""
_SLOTS = [words.split() for words in (_ADVERBS, _ADVERBS, _ADJECTIVES, _ANIMALS)]


def readable_seed() -> str:
    return "-".join(secrets.choice(words) for words in _SLOTS)
