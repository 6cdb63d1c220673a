"""German verb morphology, which spaCy's edit-tree lemmatizer often gets wrong."""

import re

from thes.languages.pack import replace_suffixes, split_mapping
from thes.parse import Tag

# The past, participial and changed present stems of strong and mixed verbs.
_INFINITIVE_BY_STEM = split_mapping(
    """
    band=binden barg,birg=bergen bat=bitten befahl,befiehl=befehlen begann=beginnen biss=beißen
    blieb=bleiben blies,bläs=blasen bog=biegen bot=bieten brach,brich=brechen brachte=bringen
    brannte=brennen dachte=denken drang=dringen darf,durfte,dürfte=dürfen empfahl,empfiehl=empfehlen
    fand,fänd=finden fiel=fallen fing,fäng=fangen flog=fliegen floh=fliehen floss=fließen
    focht=fechten fraß,friss=fressen fror=frieren fuhr,fähr=fahren gab,gäb,gib=geben
    galt,gilt=gelten gelang=gelingen genoss=genießen geschah,geschieh=geschehen gewann=gewinnen
    ging=gehen glich=gleichen goss=gießen griff=greifen grub,gräb=graben half,hilf=helfen
    hielt,hält=halten hieß=heißen hing=hängen hob=heben kam,käm=kommen kannte=kennen klang=klingen
    lag,läg=liegen las,lies=lesen lief,läuf=laufen lieh=leihen ließ,läss=lassen litt=leiden
    lud,läd=laden mied=meiden misslang=misslingen muss,musste,müsste=müssen nahm,nimm=nehmen
    nannte=nennen rang=ringen rief=rufen riet,rät=raten riss=reißen ritt=reiten sah,sieh=sehen
    sandte=senden sang=singen sank=sinken saß=sitzen schied=scheiden schien=scheinen
    schlief,schläf=schlafen schloss=schließen schlug,schläg=schlagen schmolz,schmilz=schmelzen
    schnitt=schneiden schob=schieben schoss=schießen schrieb=schreiben schritt=schreiten
    schuf=schaffen schwamm=schwimmen schwand=schwinden schwieg=schweigen sprach,sprich=sprechen
    sprang=springen stach=stechen stahl=stehlen stand,stünd=stehen starb,stirb=sterben stieg=steigen
    stieß,stöß=stoßen strich=streichen stritt=streiten traf,triff=treffen trank=trinken
    trat,tritt=treten trieb=treiben trug,träg=tragen vergaß,vergiss=vergessen verlor=verlieren
    wandte=wenden warb,wirb=werben warf,wirf=werfen wich=weichen wies=weisen wog=wiegen
    wuchs,wächs=wachsen wusste=wissen zog=ziehen zwang=zwingen besass=besitzen bund=binden
    broch=brechen bracht=bringen brannt=brennen drung=dringen fund=finden gang=gehen golt=gelten
    gewonn=gewinnen begonn=beginnen holf=helfen kannt=kennen liess=lassen nannt=nennen nomm=nehmen
    rung=ringen sproch=sprechen sprung=springen storb=sterben sung=singen sunk=sinken troff=treffen
    worb=werben worf=werfen schwund=schwinden zwung=zwingen
    """
)
_SEPARABLE_PREFIX = (
    "ab|an|auf|aus|bei|dar|durch|ein|entgegen|fest|fort|frei|gegenüber|gleich|her|heraus|hervor|"
    "hin|hinter|hinzu|mit|nach|nieder|statt|teil|um|unter|vor|voraus|weg|weiter|wider|wieder|zu|"
    "zurück|zusammen|über"
)
_STRONG_FORM = re.compile(
    f"((?:{_SEPARABLE_PREFIX})?(?:be|emp|ent|er|ge|miss|ver|voll|zer)?)"
    f"({'|'.join(_INFINITIVE_BY_STEM)})(?:|e|en|n|t|st)"
)
_INFIX = re.compile(f"^((?:{_SEPARABLE_PREFIX})?)(?:ge|zu)")
_replace_weak_endings = replace_suffixes(
    "eten/en ete/en ten/en ten/n te/en te/n et/en st/en t/en t/n e/en e/n end/en en/en rn/rn ln/ln"
)


def normalize_strong_verb(form: str, lemma: str, tag: Tag) -> tuple[str, Tag]:
    """Replace the lemma of a strong verb, unless it is already a plausible infinitive."""
    if tag.upos not in ("VERB", "AUX") or not (match := _STRONG_FORM.fullmatch(form.lower())):
        return lemma, tag
    if lemma.endswith("en") and not _STRONG_FORM.fullmatch(lemma):
        return lemma, tag
    is_participle = tag.xpos == "VVPP" or "VerbForm=Part" in tag.features
    prefix = match[1].removesuffix("ge") if is_participle else match[1]
    return prefix + _INFINITIVE_BY_STEM[match[2]], tag


def generate_infinitives(form: str) -> list[str]:
    """Return candidate infinitives of a weak verb. Its prefix may be separated: "baute auf"."""
    verb, _, prefix = form.partition(" ")
    forms = {verb, _INFIX.sub(r"\1", verb)}
    return [prefix + candidate for form in forms for candidate in _replace_weak_endings(form)]
