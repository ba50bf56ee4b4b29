<?xml version='1.0' encoding='utf-8'?>
<TS version="2.1" language="pl">
  <extra-note>Model-made translation. No speaker of Polish has reviewed it.</extra-note>
  <context>
    <name>Bathyscope</name>
    <message>
      <source>--background gives waterfalls only.</source>
      <translation>--background daje tylko sonogramy kaskadowe.</translation>
    </message>
    <message>
      <source>--bands names {0} bands, and the model takes {1}.</source>
      <translation>Liczba kanałów w --bands to {0}, a model przyjmuje {1}.</translation>
    </message>
    <message>
      <source>--bands {0}: {1} has bands 1 to {2}.</source>
      <translation>--bands {0}: {1} ma kanały od 1 do {2}.</translation>
    </message>
    <message>
      <source>--device gpu: ONNX Runtime offers no GPU here.</source>
      <translation>--device gpu: ONNX Runtime nie udostępnia tu GPU.</translation>
    </message>
    <message>
      <source>--device gpu: PyTorch finds no GPU here.</source>
      <translation>--device gpu: PyTorch nie znajduje tu GPU.</translation>
    </message>
    <message>
      <source>--device gpu: no GPU could be used ({0}).</source>
      <translation>--device gpu: nie udało się użyć żadnego GPU ({0}).</translation>
    </message>
    <message>
      <source>--extent is xmin,ymin,xmax,ymax, and this one has no area.</source>
      <translation>--extent to xmin,ymin,xmax,ymax, a ten zasięg nie ma powierzchni.</translation>
    </message>
    <message>
      <source>--gsd resamples them to squares.</source>
      <translation>--gsd przepróbkuje je do kwadratów.</translation>
    </message>
    <message>
      <source>--image-gsd gives the scale.</source>
      <translation>Skalę podaje --image-gsd.</translation>
    </message>
    <message>
      <source>--launch is a longitude and a latitude, in degrees.</source>
      <translation>--launch to długość i szerokość geograficzna w stopniach.</translation>
    </message>
    <message>
      <source>--min-passes is {0}, but there are only {1} inputs.</source>
      <translation>--min-passes wynosi {0}, ale liczba plików wejściowych to tylko {1}.</translation>
    </message>
    <message>
      <source>--origin is a longitude and a latitude, no nearer to a pole than 84 degrees.</source>
      <translation>--origin to długość i szerokość geograficzna, nie bliżej bieguna niż 84 stopnie.</translation>
    </message>
    <message>
      <source>--reference needs imagery on the map, or one image with a scale.</source>
      <translation>--reference wymaga zobrazowania z georeferencją albo jednego obrazu ze skalą.</translation>
    </message>
    <message>
      <source>--status takes {0}, not {1}.</source>
      <translation>--status przyjmuje {0}, a nie {1}.</translation>
    </message>
    <message>
      <source>--validation and --test leave nothing to train on.</source>
      <translation>--validation i --test nie zostawiają nic do uczenia.</translation>
    </message>
    <message>
      <source>0 matched to known objects.</source>
      <translation>Dopasowano do znanych obiektów: 0.</translation>
    </message>
    <message>
      <source>1 candidate</source>
      <translation>1 kandydat</translation>
    </message>
    <message>
      <source>1 image</source>
      <translation>1 obraz</translation>
    </message>
    <message>
      <source>A .lnw file stores no CRS.</source>
      <translation>Plik .lnw nie zapisuje układu współrzędnych.</translation>
    </message>
    <message>
      <source>A .lnw stores none, so it must be that of the HYPACK project.</source>
      <translation>Plik .lnw go nie zapisuje, więc musi to być układ projektu HYPACK.</translation>
    </message>
    <message>
      <source>A PNG with transparency, or a built-in one: disc or hull.</source>
      <translation>Plik PNG z przezroczystością albo obraz wbudowany: disc lub hull.</translation>
    </message>
    <message>
      <source>A detector takes one batch of images, and this model takes: {0}.</source>
      <translation>Detektor przyjmuje jedną partię obrazów, a ten model przyjmuje: {0}.</translation>
    </message>
    <message>
      <source>A file of its own for the coverage.</source>
      <translation>Osobny plik na przeszukany obszar.</translation>
    </message>
    <message>
      <source>A hit is a centre inside the true box.</source>
      <translation>Trafienie to środek wewnątrz prawdziwej ramki.</translation>
    </message>
    <message>
      <source>A hit needs {0}.</source>
      <translation>Warunek trafienia: {0}.</translation>
    </message>
    <message>
      <source>A label of which less is in view is ignored there.</source>
      <translation>Etykieta widoczna w mniejszej części jest tam pomijana.</translation>
    </message>
    <message>
      <source>A mix of opacity, blur, ripple and water colour; or 80% opaque (a), on a sandy patch (b), blurred (c).</source>
      <translation>Mieszanka krycia, rozmycia, falowania i barwy wody; albo krycie 80% (a), na łasze piasku (b), z rozmyciem (c).</translation>
    </message>
    <message>
      <source>A model that is only shown mistakes learns to find nothing.</source>
      <translation>Model, któremu pokazuje się same pomyłki, uczy się niczego nie znajdować.</translation>
    </message>
    <message>
      <source>A model to run on the imagery or the labelled images.</source>
      <translation>Model do uruchomienia na zobrazowaniu lub oznaczonych obrazach.</translation>
    </message>
    <message>
      <source>A range of {0} m would show each whole.</source>
      <translation>Przy zasięgu {0} m każdy byłby widoczny w całości.</translation>
    </message>
    <message>
      <source>A raster, or a model.</source>
      <translation>Raster albo model.</translation>
    </message>
    <message>
      <source>A result of detect, or any layer of points or boxes on the map.</source>
      <translation>Wynik wykrywania albo dowolna warstwa punktów lub ramek na mapie.</translation>
    </message>
    <message>
      <source>A result of detect.</source>
      <translation>Wynik wykrywania.</translation>
    </message>
    <message>
      <source>A reviewed result of detect.</source>
      <translation>Przejrzany wynik wykrywania.</translation>
    </message>
    <message>
      <source>A side-scan line in XTF.</source>
      <translation>Profil sonaru bocznego w formacie XTF.</translation>
    </message>
    <message>
      <source>A study</source>
      <translation>Badanie</translation>
    </message>
    <message>
      <source>A table of counts by image and class.</source>
      <translation>Tabela liczebności według obrazu i klasy.</translation>
    </message>
    <message>
      <source>A target of {0} m is {1} px long.</source>
      <translation>Cel o długości {0} m ma {1} px.</translation>
    </message>
    <message>
      <source>A web layer has no end. Give an extent, or a layer of polygons or points.</source>
      <translation>Warstwa sieciowa nie ma granic. Podaj zasięg albo warstwę poligonów lub punktów.</translation>
    </message>
    <message>
      <source>A worker cannot run on {0}, as another does.</source>
      <translation>Jeden z węzłów nie może liczyć na {0}, tak jak inny.</translation>
    </message>
    <message>
      <source>A worker has another version of Bathyscope or of {0}.</source>
      <translation>Jeden z węzłów ma inną wersję Bathyscope albo modelu {0}.</translation>
    </message>
    <message>
      <source>AP50 {0} and F1 {1} at confidence {2}, on {3}.</source>
      <translation>AP50 {0} i F1 {1} przy pewności {2}; dane: {3}.</translation>
    </message>
    <message>
      <source>Accuracy of the imagery (m)</source>
      <translation>Dokładność zobrazowania (m)</translation>
    </message>
    <message>
      <source>Add a box</source>
      <translation>Dodaj ramkę</translation>
    </message>
    <message>
      <source>After csc-yolo may come -no-cgb, -no-scgd and -no-c2pc.</source>
      <translation>Po csc-yolo mogą wystąpić -no-cgb, -no-scgd i -no-c2pc.</translation>
    </message>
    <message>
      <source>All of {0} lies outside the area that was searched.</source>
      <translation>Całość {0} leży poza przeszukanym obszarem.</translation>
    </message>
    <message>
      <source>Allowed for on top of pos_err_m. Default: 0 if detect was given it, and otherwise 10.</source>
      <translation>Doliczana do pos_err_m. Domyślnie 0, jeśli podano ją przy wykrywaniu, w przeciwnym razie 10.</translation>
    </message>
    <message>
      <source>An earlier result or a shipped model, to go on training.</source>
      <translation>Wcześniejszy wynik lub dołączony model, do dalszego uczenia.</translation>
    </message>
    <message>
      <source>An empty result does not prove that nothing is there.</source>
      <translation>Pusty wynik nie dowodzi, że niczego tam nie ma.</translation>
    </message>
    <message>
      <source>An object of {0} m spans {1} px.</source>
      <translation>Obiekt o rozmiarze {0} m zajmuje {1} px.</translation>
    </message>
    <message>
      <source>Another model or layer of candidates, for a paired comparison.</source>
      <translation>Inny model lub warstwa kandydatów, do porównania w parach.</translation>
    </message>
    <message>
      <source>Another program keeps {0} locked.</source>
      <translation>Inny program blokuje {0}.</translation>
    </message>
    <message>
      <source>Another run is writing {0}.</source>
      <translation>Inne uruchomienie zapisuje {0}.</translation>
    </message>
    <message>
      <source>Any class</source>
      <translation>Każda klasa</translation>
    </message>
    <message>
      <source>Any layer of candidates. Leave it out to run a model.</source>
      <translation>Dowolna warstwa kandydatów. Pomiń ją, aby uruchomić model.</translation>
    </message>
    <message>
      <source>Any status</source>
      <translation>Każdy status</translation>
    </message>
    <message>
      <source>Area</source>
      <translation>Obszar</translation>
    </message>
    <message>
      <source>Area searched</source>
      <translation>Przeszukany obszar</translation>
    </message>
    <message>
      <source>As a share of a chip.</source>
      <translation>Jako część wycinka.</translation>
    </message>
    <message>
      <source>At most this share of the chips holds no label.</source>
      <translation>Najwyżej taka część wycinków nie zawiera etykiet.</translation>
    </message>
    <message>
      <source>Augmentation</source>
      <translation>Augmentacja</translation>
    </message>
    <message>
      <source>BATHYSCOPE_PYTHON names the engine, so nothing is installed.</source>
      <translation>Silnik wskazuje BATHYSCOPE_PYTHON, więc nic nie jest instalowane.</translation>
    </message>
    <message>
      <source>Bands</source>
      <translation>Kanały</translation>
    </message>
    <message>
      <source>Baseline</source>
      <translation>Punkt odniesienia</translation>
    </message>
    <message>
      <source>Batch size</source>
      <translation>Rozmiar partii</translation>
    </message>
    <message>
      <source>Bathyscope failed unexpectedly in {0}, line {1}: {2}: {3}.</source>
      <translation>Nieoczekiwany błąd Bathyscope w {0}, wiersz {1}: {2}: {3}.</translation>
    </message>
    <message>
      <source>Bed</source>
      <translation>Dno</translation>
    </message>
    <message>
      <source>Boxes, polygons or points in any CRS, or labelled images.</source>
      <translation>Ramki, poligony lub punkty w dowolnym układzie albo oznaczone obrazy.</translation>
    </message>
    <message>
      <source>Boxes, polygons or points, in any CRS.</source>
      <translation>Ramki, poligony lub punkty w dowolnym układzie.</translation>
    </message>
    <message>
      <source>By class</source>
      <translation>Według klasy</translation>
    </message>
    <message>
      <source>By status</source>
      <translation>Według statusu</translation>
    </message>
    <message>
      <source>CRS of a HYPACK file</source>
      <translation>Układ współrzędnych pliku HYPACK</translation>
    </message>
    <message>
      <source>CRS of plain tables</source>
      <translation>Układ współrzędnych zwykłych tabel</translation>
    </message>
    <message>
      <source>CRS of the extent</source>
      <translation>Układ współrzędnych zasięgu</translation>
    </message>
    <message>
      <source>CRS of the imagery</source>
      <translation>Układ współrzędnych zobrazowania</translation>
    </message>
    <message>
      <source>CRS of the positions</source>
      <translation>Układ współrzędnych pozycji</translation>
    </message>
    <message>
      <source>CUDA on Linux, and DirectML on Windows.</source>
      <translation>CUDA w systemie Linux, DirectML w systemie Windows.</translation>
    </message>
    <message>
      <source>Cancelled. Run it again to go on where it stopped.</source>
      <translation>Anulowano. Uruchom ponownie, aby kontynuować od miejsca przerwania.</translation>
    </message>
    <message>
      <source>Candidates</source>
      <translation>Kandydaci</translation>
    </message>
    <message>
      <source>Candidates are leads for sonar or divers.</source>
      <translation>Kandydaci to wskazówki dla sonaru lub nurków.</translation>
    </message>
    <message>
      <source>Candidates from different inputs within this distance are one object; 0 keeps them apart. Default: the candidate's length plus the accuracy of the imagery.</source>
      <translation>Kandydaci z różnych źródeł w tej odległości to jeden obiekt; 0 ich nie łączy. Domyślnie: długość kandydata plus dokładność zobrazowania.</translation>
    </message>
    <message>
      <source>Cannot copy {layer} for the engine.</source>
      <translation>Nie można skopiować warstwy {layer} dla silnika.</translation>
    </message>
    <message>
      <source>Cannot read the labels in {0}: the file is cut off or damaged ({1}).</source>
      <translation>Nie można odczytać etykiet z {0}: plik jest ucięty lub uszkodzony ({1}).</translation>
    </message>
    <message>
      <source>Cannot read {0}: it is cut off or damaged ({1}).</source>
      <translation>Nie można odczytać {0}: plik jest ucięty lub uszkodzony ({1}).</translation>
    </message>
    <message>
      <source>Cannot read {0}: it is cut off, damaged or not a vector layer ({1}).</source>
      <translation>Nie można odczytać {0}: plik jest ucięty, uszkodzony albo nie jest warstwą wektorową ({1}).</translation>
    </message>
    <message>
      <source>Cannot read {0}: it is cut off, damaged or not an image ({1}).</source>
      <translation>Nie można odczytać {0}: plik jest ucięty, uszkodzony albo nie jest obrazem ({1}).</translation>
    </message>
    <message>
      <source>Cannot read {0}: it is cut off, damaged or not an image.</source>
      <translation>Nie można odczytać {0}: plik jest ucięty, uszkodzony albo nie jest obrazem.</translation>
    </message>
    <message>
      <source>Cannot use {0}.</source>
      <translation>Nie można użyć {0}.</translation>
    </message>
    <message>
      <source>Cannot write {0}: only part of it arrived.</source>
      <translation>Nie można zapisać {0}: zapisała się tylko część.</translation>
    </message>
    <message>
      <source>Cannot write {0}: {1}.</source>
      <translation>Nie można zapisać {0}: {1}.</translation>
    </message>
    <message>
      <source>Cannot write {path}: {cause}</source>
      <translation>Nie można zapisać {path}: {cause}</translation>
    </message>
    <message>
      <source>Change --gsd, --length or --size.</source>
      <translation>Zmień --gsd, --length lub --size.</translation>
    </message>
    <message>
      <source>Check --crs.</source>
      <translation>Sprawdź --crs.</translation>
    </message>
    <message>
      <source>Check --layout and --classes.</source>
      <translation>Sprawdź --layout i --classes.</translation>
    </message>
    <message>
      <source>Check --layout.</source>
      <translation>Sprawdź --layout.</translation>
    </message>
    <message>
      <source>Check --size, --gsd and --chip, or use finer imagery.</source>
      <translation>Sprawdź --size, --gsd i --chip albo użyj dokładniejszego zobrazowania.</translation>
    </message>
    <message>
      <source>Check --size, --mask and the imagery's scale.</source>
      <translation>Sprawdź --size, --mask i skalę zobrazowania.</translation>
    </message>
    <message>
      <source>Check --status and --confidence.</source>
      <translation>Sprawdź --status i --confidence.</translation>
    </message>
    <message>
      <source>Check its CRS and --range.</source>
      <translation>Sprawdź jego układ współrzędnych i --range.</translation>
    </message>
    <message>
      <source>Check its CRS.</source>
      <translation>Sprawdź układ współrzędnych.</translation>
    </message>
    <message>
      <source>Check the CRS and the model, or pass --gsd.</source>
      <translation>Sprawdź układ współrzędnych i model albo podaj --gsd.</translation>
    </message>
    <message>
      <source>Check the CRS of both.</source>
      <translation>Sprawdź układy współrzędnych obu warstw.</translation>
    </message>
    <message>
      <source>Check the CRS of each input.</source>
      <translation>Sprawdź układ współrzędnych każdego pliku wejściowego.</translation>
    </message>
    <message>
      <source>Check the engine</source>
      <translation>Sprawdź silnik</translation>
    </message>
    <message>
      <source>Check the free space and the folder's rights.</source>
      <translation>Sprawdź wolne miejsce i uprawnienia do folderu.</translation>
    </message>
    <message>
      <source>Check the georeference of the imagery and of the truth.</source>
      <translation>Sprawdź georeferencję zobrazowania i danych wzorcowych.</translation>
    </message>
    <message>
      <source>Chip overlap</source>
      <translation>Zakładka wycinków</translation>
    </message>
    <message>
      <source>Chip size (px)</source>
      <translation>Rozmiar wycinka (px)</translation>
    </message>
    <message>
      <source>Choose a file</source>
      <translation>Wybierz plik</translation>
    </message>
    <message>
      <source>Choose a file for {output}, not a table in a database.</source>
      <translation>Dla wyniku {output} wybierz plik, a nie tabelę w bazie danych.</translation>
    </message>
    <message>
      <source>Choose another folder.</source>
      <translation>Wybierz inny folder.</translation>
    </message>
    <message>
      <source>Choose another name for the output.</source>
      <translation>Wybierz inną nazwę pliku wynikowego.</translation>
    </message>
    <message>
      <source>Choose another name, or pass --overwrite.</source>
      <translation>Wybierz inną nazwę albo podaj --overwrite.</translation>
    </message>
    <message>
      <source>Choose another output.</source>
      <translation>Wybierz inny plik wynikowy.</translation>
    </message>
    <message>
      <source>Choose compact, compact-light, csc-yolo, deformable-detr, faster-rcnn, or an Ultralytics detector such as yolo11n or rtdetr-l.</source>
      <translation>Wybierz compact, compact-light, csc-yolo, deformable-detr, faster-rcnn albo detektor Ultralytics, np. yolo11n lub rtdetr-l.</translation>
    </message>
    <message>
      <source>Choose from {0}.</source>
      <translation>Wybierz spośród: {0}.</translation>
    </message>
    <message>
      <source>Choose grey for sonar in a false-colour palette.</source>
      <translation>Dla sonaru w barwach umownych wybierz grey.</translation>
    </message>
    <message>
      <source>Choose the layer of candidates.</source>
      <translation>Wybierz warstwę kandydatów.</translation>
    </message>
    <message>
      <source>Class</source>
      <translation>Klasa</translation>
    </message>
    <message>
      <source>Class field</source>
      <translation>Pole klasy</translation>
    </message>
    <message>
      <source>Class name</source>
      <translation>Nazwa klasy</translation>
    </message>
    <message>
      <source>Class names</source>
      <translation>Nazwy klas</translation>
    </message>
    <message>
      <source>Close it there, and run again.</source>
      <translation>Zamknij go tam i uruchom ponownie.</translation>
    </message>
    <message>
      <source>Close other programs, or use a smaller --tile.</source>
      <translation>Zamknij inne programy albo zmniejsz --tile.</translation>
    </message>
    <message>
      <source>Colour</source>
      <translation>Barwa</translation>
    </message>
    <message>
      <source>Compares candidates, or a model, with a layer of true objects or a set of labelled images.</source>
      <translation>Porównuje kandydatów lub model z warstwą prawdziwych obiektów albo zbiorem oznaczonych obrazów.</translation>
    </message>
    <message>
      <source>Confidence</source>
      <translation>Pewność</translation>
    </message>
    <message>
      <source>Confidence ≥ {value:.2f}</source>
      <translation>Pewność ≥ {value:.2f}</translation>
    </message>
    <message>
      <source>Confirm</source>
      <translation>Potwierdź</translation>
    </message>
    <message>
      <source>Confirmed candidates are always kept.</source>
      <translation>Potwierdzeni kandydaci zawsze zostają.</translation>
    </message>
    <message>
      <source>Contact sheet</source>
      <translation>Arkusz miniatur</translation>
    </message>
    <message>
      <source>Convert a side-scan line (XTF)</source>
      <translation>Przekształć profil sonaru bocznego (XTF)</translation>
    </message>
    <message>
      <source>Copy it again.</source>
      <translation>Skopiuj plik ponownie.</translation>
    </message>
    <message>
      <source>Copy or export it again.</source>
      <translation>Skopiuj lub wyeksportuj plik ponownie.</translation>
    </message>
    <message>
      <source>Corner of the mosaic</source>
      <translation>Narożnik mozaiki</translation>
    </message>
    <message>
      <source>Correct that cell.</source>
      <translation>Popraw tę komórkę.</translation>
    </message>
    <message>
      <source>Counts</source>
      <translation>Liczebności</translation>
    </message>
    <message>
      <source>Coverage (%)</source>
      <translation>Pokrycie (%)</translation>
    </message>
    <message>
      <source>Crop size (px)</source>
      <translation>Rozmiar kadru (px)</translation>
    </message>
    <message>
      <source>Cut it with chips.</source>
      <translation>Potnij go narzędziem chips.</translation>
    </message>
    <message>
      <source>Cut training chips</source>
      <translation>Wytnij wycinki do uczenia</translation>
    </message>
    <message>
      <source>Cuts a raster into a dataset, with the labels of a layer, or around each position of an inventory.</source>
      <translation>Tnie raster na zbiór danych, z etykietami z warstwy albo wokół każdej pozycji z wykazu.</translation>
    </message>
    <message>
      <source>Dask scheduler</source>
      <translation>Planista Dask</translation>
    </message>
    <message>
      <source>Data folder</source>
      <translation>Folder danych</translation>
    </message>
    <message>
      <source>Dataset</source>
      <translation>Zbiór danych</translation>
    </message>
    <message>
      <source>Default: 1.7 for a person and 9 for a wreck.</source>
      <translation>Domyślnie: 1,7 dla człowieka i 9 dla wraku.</translation>
    </message>
    <message>
      <source>Default: 640, or less for a small raster.</source>
      <translation>Domyślnie: 640, a dla małego rastra mniej.</translation>
    </message>
    <message>
      <source>Default: from the object's size.</source>
      <translation>Domyślnie: według rozmiaru obiektu.</translation>
    </message>
    <message>
      <source>Default: from the size of the objects.</source>
      <translation>Domyślnie: według rozmiaru obiektów.</translation>
    </message>
    <message>
      <source>Default: from the typical length.</source>
      <translation>Domyślnie: według typowej długości.</translation>
    </message>
    <message>
      <source>Default: that of the first input.</source>
      <translation>Domyślnie: układ pierwszego źródła.</translation>
    </message>
    <message>
      <source>Default: the model that found them.</source>
      <translation>Domyślnie: model, który ich znalazł.</translation>
    </message>
    <message>
      <source>Default: the name of each picture.</source>
      <translation>Domyślnie: nazwa każdego obrazu.</translation>
    </message>
    <message>
      <source>Default: the network's.</source>
      <translation>Domyślnie: właściwa dla sieci.</translation>
    </message>
    <message>
      <source>Default: the raster's own.</source>
      <translation>Domyślnie: własny rozmiar rastra.</translation>
    </message>
    <message>
      <source>Default: the raster's.</source>
      <translation>Domyślnie: jak w rastrze.</translation>
    </message>
    <message>
      <source>Default: the spacing of the samples, at least 3 cm.</source>
      <translation>Domyślnie: odstęp próbek, co najmniej 3 cm.</translation>
    </message>
    <message>
      <source>Degraded, at confidence {0}, with the share of the area in each grade</source>
      <translation>Obrazy pogorszone, przy pewności {0}, z udziałem powierzchni w każdej klasie</translation>
    </message>
    <message>
      <source>Detect objects</source>
      <translation>Wykryj obiekty</translation>
    </message>
    <message>
      <source>Detect objects…</source>
      <translation>Wykryj obiekty…</translation>
    </message>
    <message>
      <source>Deviation of {0} hits, in {1}: mean {2}, median {3}, RMSE {4}, 95% radius {5}; mean shift {6} east and {7} north.</source>
      <translation>Odchylenie trafień ({0}), w {1}: średnia {2}, mediana {3}, RMSE {4}, promień 95% {5}; średnie przesunięcie {6} na wschód i {7} na północ.</translation>
    </message>
    <message>
      <source>Device</source>
      <translation>Urządzenie</translation>
    </message>
    <message>
      <source>Direction of the current (degrees)</source>
      <translation>Kierunek prądu (stopnie)</translation>
    </message>
    <message>
      <source>Discs</source>
      <translation>Tarcze</translation>
    </message>
    <message>
      <source>Distance between passes (m)</source>
      <translation>Odległość między przejściami (m)</translation>
    </message>
    <message>
      <source>Distance of a hit</source>
      <translation>Odległość trafienia</translation>
    </message>
    <message>
      <source>Dynamic clipping</source>
      <translation>Przycinanie dynamiczne</translation>
    </message>
    <message>
      <source>Each side has one class, so {0} is taken to mean {1}.</source>
      <translation>Każda strona ma jedną klasę, więc przyjęto, że {0} oznacza {1}.</translation>
    </message>
    <message>
      <source>Empty imagery</source>
      <translation>Puste zobrazowanie</translation>
    </message>
    <message>
      <source>Enlargement</source>
      <translation>Powiększenie</translation>
    </message>
    <message>
      <source>Evaluate</source>
      <translation>Ocena</translation>
    </message>
    <message>
      <source>Evaluate against truth</source>
      <translation>Oceń względem danych wzorcowych</translation>
    </message>
    <message>
      <source>Every figure, for programs.</source>
      <translation>Wszystkie liczby, dla programów.</translation>
    </message>
    <message>
      <source>Expect misses of small objects.</source>
      <translation>Małe obiekty mogą zostać pominięte.</translation>
    </message>
    <message>
      <source>Expect misses.</source>
      <translation>Obiekty mogą zostać pominięte.</translation>
    </message>
    <message>
      <source>Explain</source>
      <translation>Wyjaśnij</translation>
    </message>
    <message>
      <source>Explain by gradients</source>
      <translation>Wyjaśnij gradientami</translation>
    </message>
    <message>
      <source>Explain candidates</source>
      <translation>Wyjaśnij kandydatów</translation>
    </message>
    <message>
      <source>Explain them in groups, with --names.</source>
      <translation>Wyjaśniaj ich grupami, używając --names.</translation>
    </message>
    <message>
      <source>Explanation of {name}</source>
      <translation>Wyjaśnienie {name}</translation>
    </message>
    <message>
      <source>Export it to ONNX first.</source>
      <translation>Najpierw wyeksportuj go do ONNX.</translation>
    </message>
    <message>
      <source>Export the one to search as GeoTIFF.</source>
      <translation>Wyeksportuj właściwy raster jako GeoTIFF.</translation>
    </message>
    <message>
      <source>Export their amplitude.</source>
      <translation>Wyeksportuj ich amplitudę.</translation>
    </message>
    <message>
      <source>Extent</source>
      <translation>Zasięg</translation>
    </message>
    <message>
      <source>False alarms on empty imagery, at confidence {0}</source>
      <translation>Fałszywe alarmy na pustym zobrazowaniu, przy pewności {0}</translation>
    </message>
    <message>
      <source>Fetching {layer}.</source>
      <translation>Pobieranie warstwy {layer}.</translation>
    </message>
    <message>
      <source>Fewest passes</source>
      <translation>Najmniejsza liczba przejść</translation>
    </message>
    <message>
      <source>Figures</source>
      <translation>Wyniki liczbowe</translation>
    </message>
    <message>
      <source>Find this object</source>
      <translation>Znajdź ten obiekt</translation>
    </message>
    <message>
      <source>Folder</source>
      <translation>Folder</translation>
    </message>
    <message>
      <source>Folder of wheels</source>
      <translation>Folder pakietów wheel</translation>
    </message>
    <message>
      <source>Folders in YOLO, COCO, Pascal VOC, box CSV, mask or BIIGLE form.</source>
      <translation>Foldery w formacie YOLO, COCO, Pascal VOC, CSV z ramkami, masek lub BIIGLE.</translation>
    </message>
    <message>
      <source>Folds</source>
      <translation>Liczba podziałów</translation>
    </message>
    <message>
      <source>Follow up</source>
      <translation>Weryfikacja w terenie</translation>
    </message>
    <message>
      <source>For the models and the tables.</source>
      <translation>Na modele i tabele.</translation>
    </message>
    <message>
      <source>For the time that the plan takes.</source>
      <translation>Do obliczenia czasu trwania planu.</translation>
    </message>
    <message>
      <source>Format</source>
      <translation>Format</translation>
    </message>
    <message>
      <source>Frame size (px)</source>
      <translation>Rozmiar klatki (px)</translation>
    </message>
    <message>
      <source>Frames</source>
      <translation>Klatki</translation>
    </message>
    <message>
      <source>From 0 to 1, to lay over the imagery.</source>
      <translation>Od 0 do 1, do nałożenia na zobrazowanie.</translation>
    </message>
    <message>
      <source>From a line to its target. Default: half the range.</source>
      <translation>Od profilu do celu. Domyślnie: połowa zasięgu.</translation>
    </message>
    <message>
      <source>From true north. Lines run with or against it.</source>
      <translation>Od północy rzeczywistej. Profile biegną z prądem lub pod prąd.</translation>
    </message>
    <message>
      <source>GPU support too</source>
      <translation>Także obsługa GPU</translation>
    </message>
    <message>
      <source>Generates a lake bed with discs and a side-scan survey, and searches both. Leaves a QGIS project and a preview.</source>
      <translation>Tworzy dno jeziora z tarczami oraz pomiar sonarem bocznym i przeszukuje oba. Zostawia projekt QGIS i podgląd.</translation>
    </message>
    <message>
      <source>GeoTIFF</source>
      <translation>GeoTIFF</translation>
    </message>
    <message>
      <source>Geometry</source>
      <translation>Geometria</translation>
    </message>
    <message>
      <source>Give --size once, or once for each --picture.</source>
      <translation>Podaj --size raz albo raz dla każdego --picture.</translation>
    </message>
    <message>
      <source>Give a layer or a folder, not both.</source>
      <translation>Podaj warstwę albo folder, nie oba naraz.</translation>
    </message>
    <message>
      <source>Give a raster, a model, or both.</source>
      <translation>Podaj raster, model albo jedno i drugie.</translation>
    </message>
    <message>
      <source>Give an ONNX file, or one of: {0}.</source>
      <translation>Podaj plik ONNX albo jeden z modeli: {0}.</translation>
    </message>
    <message>
      <source>Give each [[variant]] a name.</source>
      <translation>Nadaj nazwę każdemu [[variant]].</translation>
    </message>
    <message>
      <source>Give either --labels or --inventory.</source>
      <translation>Podaj albo --labels, albo --inventory.</translation>
    </message>
    <message>
      <source>Give either a layer of candidates or --model.</source>
      <translation>Podaj albo warstwę kandydatów, albo --model.</translation>
    </message>
    <message>
      <source>Give it with --imagery.</source>
      <translation>Wskaż je przez --imagery.</translation>
    </message>
    <message>
      <source>Give it with --model.</source>
      <translation>Wskaż go przez --model.</translation>
    </message>
    <message>
      <source>Give labelled images as the truth.</source>
      <translation>Jako dane wzorcowe podaj oznaczone obrazy.</translation>
    </message>
    <message>
      <source>Give labelled images, or --empty imagery, or both.</source>
      <translation>Podaj oznaczone obrazy, puste zobrazowanie (--empty) albo jedno i drugie.</translation>
    </message>
    <message>
      <source>Give one such as EPSG:32633.</source>
      <translation>Podaj go w postaci takiej jak EPSG:32633.</translation>
    </message>
    <message>
      <source>Give only one of --iou, --distance and --loose.</source>
      <translation>Podaj tylko jedno z --iou, --distance i --loose.</translation>
    </message>
    <message>
      <source>Give only the folder that was searched.</source>
      <translation>Podaj tylko ten folder, który przeszukano.</translation>
    </message>
    <message>
      <source>Give the images different names.</source>
      <translation>Nadaj obrazom różne nazwy.</translation>
    </message>
    <message>
      <source>Give the right one with --crs.</source>
      <translation>Podaj właściwy przez --crs.</translation>
    </message>
    <message>
      <source>Give the size of the object in {0}, in metres, with --size.</source>
      <translation>Podaj przez --size rozmiar obiektu z {0} w metrach.</translation>
    </message>
    <message>
      <source>Giving up {0}: on a tile with detections, {1}.</source>
      <translation>Rezygnacja z {0}: na kaflu z wykryciami {1}.</translation>
    </message>
    <message>
      <source>Going on with batches of {0}.</source>
      <translation>Praca trwa dalej w partiach po {0}.</translation>
    </message>
    <message>
      <source>Grade visibility</source>
      <translation>Oceń widoczność</translation>
    </message>
    <message>
      <source>Grades each part of the imagery as clear, fair, poor, severe or unknown. detect does so too, as it searches.</source>
      <translation>Nadaje każdej części zobrazowania ocenę clear, fair, poor, severe lub unknown. Wykrywanie robi to samo podczas szukania.</translation>
    </message>
    <message>
      <source>Halve the brightness above 100, to soften echoes.</source>
      <translation>Zmniejsza o połowę jasność powyżej 100, aby złagodzić echa.</translation>
    </message>
    <message>
      <source>Heat map</source>
      <translation>Mapa cieplna</translation>
    </message>
    <message>
      <source>Hits and errors</source>
      <translation>Trafienia i błędy</translation>
    </message>
    <message>
      <source>Hits, false alarms and misses.</source>
      <translation>Trafienia, fałszywe alarmy i przeoczenia.</translation>
    </message>
    <message>
      <source>How boxes from overlapping tiles are joined: seam-aware (nmm), by suppression (nms), not at all (none), or by the SAHI library's own merge (sahi).</source>
      <translation>Jak łączyć ramki z nakładających się kafli: z uwzględnieniem styków (nmm), przez tłumienie (nms), wcale (none) lub metodą biblioteki SAHI (sahi).</translation>
    </message>
    <message>
      <source>How far a known object may lie from its candidate. Default: the candidate's length, at least 2 m.</source>
      <translation>Jak daleko od kandydata może leżeć znany obiekt. Domyślnie: długość kandydata, co najmniej 2 m.</translation>
    </message>
    <message>
      <source>How far the towfish was behind the ship. Default: its recorded position, or else the recorded layback.</source>
      <translation>Jak daleko za jednostką był holowany sonar. Domyślnie: jego zapisana pozycja, a w razie jej braku zapisane odłożenie.</translation>
    </message>
    <message>
      <source>How far two boxes must agree to be one object.</source>
      <translation>Jak bardzo dwie ramki muszą się zgadzać, aby były jednym obiektem.</translation>
    </message>
    <message>
      <source>How many</source>
      <translation>Ile</translation>
    </message>
    <message>
      <source>How many to paste.</source>
      <translation>Ile wkleić.</translation>
    </message>
    <message>
      <source>How many to render.</source>
      <translation>Ile wygenerować.</translation>
    </message>
    <message>
      <source>How the labels are written.</source>
      <translation>Sposób zapisu etykiet.</translation>
    </message>
    <message>
      <source>How to read the outputs of a model whose metadata does not say.</source>
      <translation>Jak czytać wyjścia modelu, którego metadane tego nie podają.</translation>
    </message>
    <message>
      <source>If they are known to be empty, pass --unlabelled empty.</source>
      <translation>Jeśli wiadomo, że są puste, podaj --unlabelled empty.</translation>
    </message>
    <message>
      <source>Imagery</source>
      <translation>Zobrazowanie</translation>
    </message>
    <message>
      <source>Images are resampled by this factor. Default: from the size of the objects.</source>
      <translation>Obrazy są skalowane o ten czynnik. Domyślnie: według rozmiaru obiektów.</translation>
    </message>
    <message>
      <source>Images with no labels</source>
      <translation>Obrazy bez etykiet</translation>
    </message>
    <message>
      <source>In Bathyscope's folder, run: pip install '.[{0}]'</source>
      <translation>W folderze Bathyscope uruchom: pip install '.[{0}]'</translation>
    </message>
    <message>
      <source>In place of labels: positions to cut a chip around each.</source>
      <translation>Zamiast etykiet: pozycje, wokół których powstaną wycinki.</translation>
    </message>
    <message>
      <source>Input scaling of the model</source>
      <translation>Skalowanie wejścia modelu</translation>
    </message>
    <message>
      <source>Inspect a model or raster</source>
      <translation>Zbadaj model lub raster</translation>
    </message>
    <message>
      <source>Install from here, with no network.</source>
      <translation>Instaluj stąd, bez sieci.</translation>
    </message>
    <message>
      <source>Install the gpu extra and the card's driver, or pass --device cpu.</source>
      <translation>Zainstaluj dodatek gpu i sterownik karty albo podaj --device cpu.</translation>
    </message>
    <message>
      <source>Install the same on all.</source>
      <translation>Zainstaluj wszędzie to samo.</translation>
    </message>
    <message>
      <source>Installing {part}: about {size} MB to download.</source>
      <translation>Instalowanie {part}: około {size} MB do pobrania.</translation>
    </message>
    <message>
      <source>Installs the engine's libraries in an environment of their own (about 150 MB to download), and tests them on a real inference. QGIS's own libraries are not touched. It is safe to run again.</source>
      <translation>Instaluje biblioteki silnika w osobnym środowisku (około 150 MB do pobrania) i sprawdza je na prawdziwym wnioskowaniu. Biblioteki QGIS pozostają nietknięte. Można bezpiecznie uruchomić ponownie.</translation>
    </message>
    <message>
      <source>Intervals draw whole sites.</source>
      <translation>Przedziały losują całe stanowiska.</translation>
    </message>
    <message>
      <source>Intervals draw whole sites. Default: site, or else map squares.</source>
      <translation>Przedziały powstają z losowania całych stanowisk. Domyślnie: site, a w razie braku kwadraty mapy.</translation>
    </message>
    <message>
      <source>Inventory</source>
      <translation>Wykaz</translation>
    </message>
    <message>
      <source>IoU at least {0}</source>
      <translation>IoU co najmniej {0}</translation>
    </message>
    <message>
      <source>IoU of a hit</source>
      <translation>IoU trafienia</translation>
    </message>
    <message>
      <source>It does not say how its input is scaled.</source>
      <translation>Model nie podaje, jak skalować jego wejście.</translation>
    </message>
    <message>
      <source>It does not say whether its logits take a softmax or a sigmoid.</source>
      <translation>Model nie podaje, czy jego logity przechodzą przez softmax, czy sigmoidę.</translation>
    </message>
    <message>
      <source>It has no CRS, so lon and lat are empty.</source>
      <translation>Brak układu współrzędnych, więc pola lon i lat są puste.</translation>
    </message>
    <message>
      <source>It has: {0}.</source>
      <translation>Są w niej: {0}.</translation>
    </message>
    <message>
      <source>It holds points, which have no size.</source>
      <translation>Zawiera punkty, które nie mają rozmiaru.</translation>
    </message>
    <message>
      <source>It is a Deepness model of the type {0}.</source>
      <translation>To model Deepness typu {0}.</translation>
    </message>
    <message>
      <source>It is a model for the task {0}.</source>
      <translation>To model do zadania {0}.</translation>
    </message>
    <message>
      <source>It is not placed on the map, because {0}.</source>
      <translation>Nie umieszczono go na mapie, ponieważ {0}.</translation>
    </message>
    <message>
      <source>It is placed by RPCs at height 0.</source>
      <translation>Umieszczono go według RPC na wysokości 0.</translation>
    </message>
    <message>
      <source>It is placed by its GPS tags, which is rough: see pos_err_m.</source>
      <translation>Umieszczono go według znaczników GPS, czyli zgrubnie: zobacz pos_err_m.</translation>
    </message>
    <message>
      <source>It is resampled to {0} m a pixel.</source>
      <translation>Przepróbkowano do {0} m na piksel.</translation>
    </message>
    <message>
      <source>It lies outside the area to search.</source>
      <translation>Leży poza obszarem poszukiwań.</translation>
    </message>
    <message>
      <source>It may be cut off or damaged.</source>
      <translation>Plik może być ucięty lub uszkodzony.</translation>
    </message>
    <message>
      <source>It must be between 12 px and a third of --size.</source>
      <translation>Musi mieć od 12 px do jednej trzeciej --size.</translation>
    </message>
    <message>
      <source>It needs at least {0} px and at most half a chip.</source>
      <translation>Potrzeba co najmniej {0} px i najwyżej połowy wycinka.</translation>
    </message>
    <message>
      <source>It takes {0} channels, but its scaling is for {1}.</source>
      <translation>Liczba kanałów modelu to {0}, a jego skalowanie jest dla {1}.</translation>
    </message>
    <message>
      <source>It takes: {0}.</source>
      <translation>Przyjmuje: {0}.</translation>
    </message>
    <message>
      <source>It travels with the model. Default: none.</source>
      <translation>Jest zapisywane razem z modelem. Domyślnie: brak.</translation>
    </message>
    <message>
      <source>It was edited after the flight and may be turned, so pos_err_m is large.</source>
      <translation>Zdjęcie edytowano po locie i mogło zostać obrócone, więc pos_err_m jest duży.</translation>
    </message>
    <message>
      <source>Its address, to search on a cluster that you trust.</source>
      <translation>Jego adres, aby szukać na zaufanym klastrze.</translation>
    </message>
    <message>
      <source>Its address. Default: the one in pip's own settings.</source>
      <translation>Jego adres. Domyślnie: ten z ustawień programu pip.</translation>
    </message>
    <message>
      <source>Its card comes from a newer Bathyscope.</source>
      <translation>Jego karta pochodzi z nowszej wersji Bathyscope.</translation>
    </message>
    <message>
      <source>Its layout, {0}, is unknown here.</source>
      <translation>Jego układ wyjść, {0}, jest tu nieznany.</translation>
    </message>
    <message>
      <source>Its longer side. Default: 1.1 for disc and 20 for hull.</source>
      <translation>Dłuższy bok. Domyślnie: 1,1 dla disc i 20 dla hull.</translation>
    </message>
    <message>
      <source>Its metadata does not say how to read its outputs ({0}), and their shape is ambiguous.</source>
      <translation>Metadane nie mówią, jak czytać jego wyjścia ({0}), a ich kształt jest niejednoznaczny.</translation>
    </message>
    <message>
      <source>Its metadata is damaged ({0}).</source>
      <translation>Jego metadane są uszkodzone ({0}).</translation>
    </message>
    <message>
      <source>Its pixels are not square on the ground.</source>
      <translation>Jego piksele nie są kwadratowe w terenie.</translation>
    </message>
    <message>
      <source>Its scores may flatter.</source>
      <translation>Oceny mogą być zawyżone.</translation>
    </message>
    <message>
      <source>Its scores will flatter.</source>
      <translation>Oceny będą zawyżone.</translation>
    </message>
    <message>
      <source>Keep one of them.</source>
      <translation>Zostaw jedną z nich.</translation>
    </message>
    <message>
      <source>Keep only the objects that this many inputs show.</source>
      <translation>Zostaw tylko obiekty widoczne w tylu źródłach.</translation>
    </message>
    <message>
      <source>Keep this many: the confirmed, then the most confident.</source>
      <translation>Zostaw tylu: potwierdzonych, potem najpewniejszych.</translation>
    </message>
    <message>
      <source>Kept the review of {0} candidates; this run did not find {1} of them.</source>
      <translation>Zachowano oceny kandydatów: {0}; tym razem nie znaleziono z nich: {1}.</translation>
    </message>
    <message>
      <source>Known objects</source>
      <translation>Znane obiekty</translation>
    </message>
    <message>
      <source>Label more images, or lower --validation.</source>
      <translation>Oznacz więcej obrazów albo zmniejsz --validation.</translation>
    </message>
    <message>
      <source>Labelled area</source>
      <translation>Oznaczony obszar</translation>
    </message>
    <message>
      <source>Labelled images</source>
      <translation>Oznaczone obrazy</translation>
    </message>
    <message>
      <source>Labelled images can only be compared with candidates that have source and {0}.</source>
      <translation>Oznaczone obrazy można porównać tylko z kandydatami, którzy mają pola source i {0}.</translation>
    </message>
    <message>
      <source>Labels</source>
      <translation>Etykiety</translation>
    </message>
    <message>
      <source>Lake bed (generated)</source>
      <translation>Dno jeziora (wygenerowane)</translation>
    </message>
    <message>
      <source>Lake bed with {0} discs: {1}</source>
      <translation>Dno jeziora z tarczami ({0}): {1}</translation>
    </message>
    <message>
      <source>Launch point</source>
      <translation>Miejsce wodowania</translation>
    </message>
    <message>
      <source>Layback (m)</source>
      <translation>Odłożenie sonaru (m)</translation>
    </message>
    <message>
      <source>Layers, GPX for a plotter, KMZ, CSV, HYPACK lines or a QGroundControl plan.</source>
      <translation>Warstwy, GPX do plotera, KMZ, CSV, profile HYPACK lub plan QGroundControl.</translation>
    </message>
    <message>
      <source>Learning rate</source>
      <translation>Współczynnik uczenia</translation>
    </message>
    <message>
      <source>Least confident</source>
      <translation>Najmniej pewni</translation>
    </message>
    <message>
      <source>Least visible share</source>
      <translation>Najmniejsza widoczna część</translation>
    </message>
    <message>
      <source>Leave out --view.</source>
      <translation>Pomiń --view.</translation>
    </message>
    <message>
      <source>Leave out those matched to a known object.</source>
      <translation>Pomiń dopasowanych do znanego obiektu.</translation>
    </message>
    <message>
      <source>Leave them out with a warning, or take them as known to be empty.</source>
      <translation>Pomiń je z ostrzeżeniem albo uznaj za puste.</translation>
    </message>
    <message>
      <source>Lines are not checked against depth or hazards.</source>
      <translation>Profili nie sprawdzono pod kątem głębokości ani przeszkód.</translation>
    </message>
    <message>
      <source>Longitude,latitude.</source>
      <translation>Długość,szerokość geograficzna.</translation>
    </message>
    <message>
      <source>Longitude,latitude. The order of visits begins here.</source>
      <translation>Długość,szerokość geograficzna. Tu zaczyna się trasa.</translation>
    </message>
    <message>
      <source>Look</source>
      <translation>Wygląd</translation>
    </message>
    <message>
      <source>Looked for {0}.</source>
      <translation>Szukano: {0}.</translation>
    </message>
    <message>
      <source>Loose labels</source>
      <translation>Luźne etykiety</translation>
    </message>
    <message>
      <source>Lower --learning-rate.</source>
      <translation>Zmniejsz --learning-rate.</translation>
    </message>
    <message>
      <source>Lowest confidence</source>
      <translation>Najniższa pewność</translation>
    </message>
    <message>
      <source>Make datasets</source>
      <translation>Tworzenie zbiorów danych</translation>
    </message>
    <message>
      <source>Make the demo</source>
      <translation>Utwórz przykład</translation>
    </message>
    <message>
      <source>Making the demo. It opens in a few seconds.</source>
      <translation>Tworzenie przykładu. Otworzy się za kilka sekund.</translation>
    </message>
    <message>
      <source>Masks</source>
      <translation>Maski</translation>
    </message>
    <message>
      <source>Match by the distance of the centres: metres, or pixels for images with no scale.</source>
      <translation>Dopasuj według odległości środków: w metrach, a dla obrazów bez skali w pikselach.</translation>
    </message>
    <message>
      <source>Means of {0} seeds, on {1} test images from {2} sites.</source>
      <translation>Średnie z ziaren losowania ({0}), na obrazach testowych ({1}) ze stanowisk ({2}).</translation>
    </message>
    <message>
      <source>Merge</source>
      <translation>Łączenie</translation>
    </message>
    <message>
      <source>Merge threshold</source>
      <translation>Próg łączenia</translation>
    </message>
    <message>
      <source>Minutes</source>
      <translation>Minuty</translation>
    </message>
    <message>
      <source>Model</source>
      <translation>Model</translation>
    </message>
    <message>
      <source>Models</source>
      <translation>Modele</translation>
    </message>
    <message>
      <source>More give a steadier map.</source>
      <translation>Większa liczba daje stabilniejszą mapę.</translation>
    </message>
    <message>
      <source>More labelled images to train on.</source>
      <translation>Dodatkowe oznaczone obrazy do uczenia.</translation>
    </message>
    <message>
      <source>More than {0} boxes were found, which is the limit.</source>
      <translation>Znaleziono więcej ramek, niż wynosi limit: {0}.</translation>
    </message>
    <message>
      <source>Most candidates</source>
      <translation>Największa liczba kandydatów</translation>
    </message>
    <message>
      <source>Most confident</source>
      <translation>Najpewniejsi</translation>
    </message>
    <message>
      <source>Most of the deviation is one common shift.</source>
      <translation>Większość odchylenia to jedno wspólne przesunięcie.</translation>
    </message>
    <message>
      <source>Name one, as in '{0}{1}{2}'.</source>
      <translation>Wskaż jedną, np. '{0}{1}{2}'.</translation>
    </message>
    <message>
      <source>Name the sites in a manifest.csv.</source>
      <translation>Nazwij stanowiska w pliku manifest.csv.</translation>
    </message>
    <message>
      <source>Names</source>
      <translation>Nazwy</translation>
    </message>
    <message>
      <source>Names for the model's classes, in order, with commas between.</source>
      <translation>Nazwy klas modelu, po kolei, rozdzielone przecinkami.</translation>
    </message>
    <message>
      <source>Narrow it with --mask or --extent, or check --gsd, --tile and --overlap.</source>
      <translation>Zawęź je przez --mask lub --extent albo sprawdź --gsd, --tile i --overlap.</translation>
    </message>
    <message>
      <source>Needed where the recording holds eastings and northings.</source>
      <translation>Potrzebny, gdy nagranie zawiera współrzędne płaskie.</translation>
    </message>
    <message>
      <source>Network</source>
      <translation>Sieć</translation>
    </message>
    <message>
      <source>No Dask scheduler answers at {0} ({1}).</source>
      <translation>Pod adresem {0} nie odpowiada żaden planista Dask ({1}).</translation>
    </message>
    <message>
      <source>No candidate in {0} is left to visit.</source>
      <translation>W {0} nie został żaden kandydat do odwiedzenia.</translation>
    </message>
    <message>
      <source>No candidates at confidence {0} or more</source>
      <translation>Brak kandydatów o pewności co najmniej {0}</translation>
    </message>
    <message>
      <source>No candidates: the imagery holds no data, so nothing was searched.</source>
      <translation>Brak kandydatów: zobrazowanie nie zawiera danych, więc niczego nie przeszukano.</translation>
    </message>
    <message>
      <source>No class of the candidates ({0}) is a class of the truth ({1}).</source>
      <translation>Żadna klasa kandydatów ({0}) nie jest klasą danych wzorcowych ({1}).</translation>
    </message>
    <message>
      <source>No image could be made: the imagery holds no data where it is wanted.</source>
      <translation>Nie udało się utworzyć żadnego obrazu: zobrazowanie nie ma danych we wskazanym miejscu.</translation>
    </message>
    <message>
      <source>No second site has labels, so the model is measured on its own training images.</source>
      <translation>Żadne drugie stanowisko nie ma etykiet, więc model jest oceniany na własnych obrazach uczących.</translation>
    </message>
    <message>
      <source>No weights are published for CSC-YOLO, so it starts from random ones.</source>
      <translation>Dla CSC-YOLO nie opublikowano wag, więc uczenie zaczyna się od losowych.</translation>
    </message>
    <message>
      <source>None of the labelled images is among those that were searched.</source>
      <translation>Żadnego z oznaczonych obrazów nie ma wśród przeszukanych.</translation>
    </message>
    <message>
      <source>Note (N)</source>
      <translation>Notatka (N)</translation>
    </message>
    <message>
      <source>Nothing in {0} is confirmed.</source>
      <translation>W {0} nic nie potwierdzono.</translation>
    </message>
    <message>
      <source>Nothing in {0} lies on {1}.</source>
      <translation>Nic z {0} nie leży na {1}.</translation>
    </message>
    <message>
      <source>Nothing of {layer} loaded there. Check the network, the extent and the pixel size.</source>
      <translation>Nie wczytało się tam nic z warstwy {layer}. Sprawdź sieć, zasięg i rozmiar piksela.</translation>
    </message>
    <message>
      <source>Objects</source>
      <translation>Obiekty</translation>
    </message>
    <message>
      <source>Offset (m)</source>
      <translation>Odsunięcie (m)</translation>
    </message>
    <message>
      <source>One block killed several workers in turn.</source>
      <translation>Jeden blok zatrzymał po kolei kilka węzłów.</translation>
    </message>
    <message>
      <source>One on each side (2), or two more at right angles (4). With auto, 4 for wrecks.</source>
      <translation>Po jednym z każdej strony (2) albo jeszcze dwa prostopadle (4). Przy auto: 4 dla wraków.</translation>
    </message>
    <message>
      <source>One page that needs nothing beside it.</source>
      <translation>Jedna strona, która nie wymaga innych plików.</translation>
    </message>
    <message>
      <source>One page to print: a map, the area searched with its visibility, and each candidate with its picture.</source>
      <translation>Jedna strona do druku: mapa, przeszukany obszar z widocznością i każdy kandydat ze zdjęciem.</translation>
    </message>
    <message>
      <source>One policy, or several joined with +: none, default, overhead, generic, water, both, sonar, sonar-long, benthic-spatial, benthic-pixel, benthic, partial, full.</source>
      <translation>Jedna strategia lub kilka połączonych znakiem +: none, default, overhead, generic, water, both, sonar, sonar-long, benthic-spatial, benthic-pixel, benthic, partial, full.</translation>
    </message>
    <message>
      <source>Only uncharted</source>
      <translation>Tylko nienaniesione na mapy</translation>
    </message>
    <message>
      <source>Open the demo</source>
      <translation>Otwórz przykład</translation>
    </message>
    <message>
      <source>Open {0} in QGIS, or look at {1}</source>
      <translation>Otwórz {0} w QGIS albo obejrzyj {1}</translation>
    </message>
    <message>
      <source>Or a field size_m in the layer.</source>
      <translation>Albo pole size_m w warstwie.</translation>
    </message>
    <message>
      <source>Otherwise it is installed when it is first used.</source>
      <translation>W przeciwnym razie zostanie zainstalowane przy pierwszym użyciu.</translation>
    </message>
    <message>
      <source>Output layout of the model</source>
      <translation>Układ wyjść modelu</translation>
    </message>
    <message>
      <source>Overwrite</source>
      <translation>Nadpisz</translation>
    </message>
    <message>
      <source>Package index</source>
      <translation>Indeks pakietów</translation>
    </message>
    <message>
      <source>Pass --bands, or use the compact network.</source>
      <translation>Podaj --bands albo użyj sieci compact.</translation>
    </message>
    <message>
      <source>Pass --count or --confidence.</source>
      <translation>Podaj --count lub --confidence.</translation>
    </message>
    <message>
      <source>Pass --crs or --image-gsd.</source>
      <translation>Podaj --crs lub --image-gsd.</translation>
    </message>
    <message>
      <source>Pass --crs with the projected CRS of the HYPACK project.</source>
      <translation>Podaj przez --crs płaski układ współrzędnych projektu HYPACK.</translation>
    </message>
    <message>
      <source>Pass --crs.</source>
      <translation>Podaj --crs.</translation>
    </message>
    <message>
      <source>Pass --device cpu --precision fp32.</source>
      <translation>Podaj --device cpu --precision fp32.</translation>
    </message>
    <message>
      <source>Pass --device cpu.</source>
      <translation>Podaj --device cpu.</translation>
    </message>
    <message>
      <source>Pass --image-gsd.</source>
      <translation>Podaj --image-gsd.</translation>
    </message>
    <message>
      <source>Pass --layout (such as yolo, yolo-end2end, yolov5 or rtdetr), and --classes for the names.</source>
      <translation>Podaj --layout (np. yolo, yolo-end2end, yolov5 lub rtdetr) oraz nazwy klas w --classes.</translation>
    </message>
    <message>
      <source>Pass --normalize.</source>
      <translation>Podaj --normalize.</translation>
    </message>
    <message>
      <source>Pass --point-size, in metres, and for a plain image --image-gsd.</source>
      <translation>Podaj --point-size w metrach, a dla obrazu bez georeferencji także --image-gsd.</translation>
    </message>
    <message>
      <source>Pass --point-size, in pixels.</source>
      <translation>Podaj --point-size w pikselach.</translation>
    </message>
    <message>
      <source>Pass --pretrained with a folder that holds them, or --pretrained none.</source>
      <translation>Podaj --pretrained z folderem, który je zawiera, albo --pretrained none.</translation>
    </message>
    <message>
      <source>Pass --table-crs, or save it with one.</source>
      <translation>Podaj --table-crs albo zapisz warstwę z układem współrzędnych.</translation>
    </message>
    <message>
      <source>Passes</source>
      <translation>Przejścia</translation>
    </message>
    <message>
      <source>Pastes a picture of the object into your imagery, trains a model on that, and searches the imagery with it.</source>
      <translation>Wkleja obraz obiektu w Twoje zobrazowanie, uczy na tym model i przeszukuje nim zobrazowanie.</translation>
    </message>
    <message>
      <source>Pastes pictures of an object into your imagery, as they would look through water, and writes a dataset.</source>
      <translation>Wkleja obrazy obiektu w zobrazowanie tak, jak wyglądałyby przez wodę, i zapisuje zbiór danych.</translation>
    </message>
    <message>
      <source>Patience</source>
      <translation>Cierpliwość</translation>
    </message>
    <message>
      <source>Picture</source>
      <translation>Obraz</translation>
    </message>
    <message>
      <source>Pixel size (m)</source>
      <translation>Rozmiar piksela (m)</translation>
    </message>
    <message>
      <source>Pixel size of plain images (m)</source>
      <translation>Rozmiar piksela zwykłych obrazów (m)</translation>
    </message>
    <message>
      <source>Pixel size of the chips (m)</source>
      <translation>Rozmiar piksela wycinków (m)</translation>
    </message>
    <message>
      <source>Pixel size of the model (m)</source>
      <translation>Rozmiar piksela modelu (m)</translation>
    </message>
    <message>
      <source>Pixel size to grade at (m)</source>
      <translation>Rozmiar piksela do oceny (m)</translation>
    </message>
    <message>
      <source>Pixel size to search at (m)</source>
      <translation>Rozmiar piksela do szukania (m)</translation>
    </message>
    <message>
      <source>Pixels as 0 to 1 (unit), as 0 to 255 (raw), or by ImageNet's mean and deviation. Default: the layout's.</source>
      <translation>Piksele od 0 do 1 (unit), od 0 do 255 (raw) lub według średniej i odchylenia ImageNet. Domyślnie: zgodnie z układem wyjść.</translation>
    </message>
    <message>
      <source>Plan</source>
      <translation>Plan</translation>
    </message>
    <message>
      <source>Plan search lines</source>
      <translation>Zaplanuj profile poszukiwań</translation>
    </message>
    <message>
      <source>Plan the follow-up</source>
      <translation>Zaplanuj weryfikację</translation>
    </message>
    <message>
      <source>Plan the follow-up…</source>
      <translation>Zaplanuj weryfikację…</translation>
    </message>
    <message>
      <source>Please report this with the output of `bathyscope doctor`.</source>
      <translation>Zgłoś to, dołączając wynik polecenia `bathyscope doctor`.</translation>
    </message>
    <message>
      <source>Points have no overlap.</source>
      <translation>Punkty nie mają części wspólnej.</translation>
    </message>
    <message>
      <source>Polygons in any CRS.</source>
      <translation>Poligony w dowolnym układzie.</translation>
    </message>
    <message>
      <source>Polygons in any CRS. Nothing outside them is searched.</source>
      <translation>Poligony w dowolnym układzie. Nic poza nimi nie jest przeszukiwane.</translation>
    </message>
    <message>
      <source>Polygons in any CRS. Objects are pasted only inside them.</source>
      <translation>Poligony w dowolnym układzie. Obiekty są wklejane tylko w ich wnętrzu.</translation>
    </message>
    <message>
      <source>Port and starboard with the water column, single contacts, or one GeoTIFF with its truth.</source>
      <translation>Lewa i prawa burta z kolumną wody, pojedyncze kontakty albo jeden GeoTIFF z danymi wzorcowymi.</translation>
    </message>
    <message>
      <source>Precision</source>
      <translation>Precyzja</translation>
    </message>
    <message>
      <source>Preprocessing</source>
      <translation>Przetwarzanie wstępne</translation>
    </message>
    <message>
      <source>Pretrained weights</source>
      <translation>Wagi początkowe</translation>
    </message>
    <message>
      <source>Preview an augmentation</source>
      <translation>Podejrzyj augmentację</translation>
    </message>
    <message>
      <source>Prints what a bug report needs, and runs a shipped model on a generated scene as a self-test.</source>
      <translation>Wypisuje dane potrzebne do zgłoszenia błędu i w ramach autotestu uruchamia dołączony model na wygenerowanej scenie.</translation>
    </message>
    <message>
      <source>Progress cannot be saved in {0} ({1}), so this run cannot be resumed.</source>
      <translation>Nie można zapisać postępu w {0} ({1}), więc tego uruchomienia nie da się wznowić.</translation>
    </message>
    <message>
      <source>Project</source>
      <translation>Projekt</translation>
    </message>
    <message>
      <source>Put its config.json beside it, or pass --layout detr (DETR itself) or --layout detr-sigmoid (the later families).</source>
      <translation>Umieść obok jego config.json albo podaj --layout detr (sam DETR) lub --layout detr-sigmoid (późniejsze rodziny).</translation>
    </message>
    <message>
      <source>Put its preprocessor_config.json beside it, or pass --normalize imagenet (Deformable and Conditional DETR) or --normalize unit (RT-DETR, D-FINE).</source>
      <translation>Umieść obok jego preprocessor_config.json albo podaj --normalize imagenet (Deformable i Conditional DETR) lub --normalize unit (RT-DETR, D-FINE).</translation>
    </message>
    <message>
      <source>Put quotes around a cell that holds {0}.</source>
      <translation>Komórkę zawierającą {0} ujmij w cudzysłów.</translation>
    </message>
    <message>
      <source>PyTorch comes with CUDA here: about {size} MB more to download.</source>
      <translation>PyTorch zostanie tu zainstalowany z CUDA: około {size} MB więcej do pobrania.</translation>
    </message>
    <message>
      <source>QGIS's Python cannot run the engine, so another is fetched.</source>
      <translation>Python programu QGIS nie uruchomi silnika, więc pobierany jest inny.</translation>
    </message>
    <message>
      <source>Radius for known objects (m)</source>
      <translation>Promień dla znanych obiektów (m)</translation>
    </message>
    <message>
      <source>Raise --confidence.</source>
      <translation>Zwiększ --confidence.</translation>
    </message>
    <message>
      <source>Raise --size, or lower --overlap.</source>
      <translation>Zwiększ --size albo zmniejsz --overlap.</translation>
    </message>
    <message>
      <source>Random seed</source>
      <translation>Ziarno losowania</translation>
    </message>
    <message>
      <source>Range of the sonar (m)</source>
      <translation>Zasięg sonaru (m)</translation>
    </message>
    <message>
      <source>Rasters or folders of images, to paste into.</source>
      <translation>Rastry lub foldery obrazów, w które wklejane są obiekty.</translation>
    </message>
    <message>
      <source>Rasters or folders of images.</source>
      <translation>Rastry lub foldery obrazów.</translation>
    </message>
    <message>
      <source>Rasters or folders that hold none of the objects.</source>
      <translation>Rastry lub foldery, w których nie ma żadnego z obiektów.</translation>
    </message>
    <message>
      <source>Rasters, side-scan recordings in XTF, or folders of images.</source>
      <translation>Rastry, nagrania sonaru bocznego w XTF lub foldery obrazów.</translation>
    </message>
    <message>
      <source>Real seabed</source>
      <translation>Prawdziwe dno</translation>
    </message>
    <message>
      <source>Recording</source>
      <translation>Nagranie</translation>
    </message>
    <message>
      <source>Reject</source>
      <translation>Odrzuć</translation>
    </message>
    <message>
      <source>Relabel</source>
      <translation>Zmień klasę</translation>
    </message>
    <message>
      <source>Remove the environment first, to mend a broken one.</source>
      <translation>Najpierw usuń środowisko, aby naprawić uszkodzone.</translation>
    </message>
    <message>
      <source>Renders people or wrecks, with their echoes and shadows, among rocks, timber and tyres, and writes a dataset.</source>
      <translation>Generuje ludzi lub wraki z ich echami i cieniami, wśród głazów, pni i opon, i zapisuje zbiór danych.</translation>
    </message>
    <message>
      <source>Replace the output if it exists.</source>
      <translation>Zastąp wynik, jeśli istnieje.</translation>
    </message>
    <message>
      <source>Report</source>
      <translation>Raport</translation>
    </message>
    <message>
      <source>Resuming an earlier run at step {0}.</source>
      <translation>Wznawianie wcześniejszego uruchomienia od kroku {0}.</translation>
    </message>
    <message>
      <source>Resuming an earlier run on {0}: {1} tiles are done.</source>
      <translation>Wznawianie wcześniejszego uruchomienia na {0}; gotowe kafle: {1}.</translation>
    </message>
    <message>
      <source>Review candidates</source>
      <translation>Przegląd kandydatów</translation>
    </message>
    <message>
      <source>Run a study</source>
      <translation>Przeprowadź badanie</translation>
    </message>
    <message>
      <source>Run-in (m)</source>
      <translation>Dobieg (m)</translation>
    </message>
    <message>
      <source>Running on the workers of {0}: {1}.</source>
      <translation>Obliczenia na węzłach {0}: {1}.</translation>
    </message>
    <message>
      <source>Running on {0} ({1}).</source>
      <translation>Obliczenia na: {0} ({1}).</translation>
    </message>
    <message>
      <source>Save a sheet as CSV.</source>
      <translation>Zapisz arkusz jako CSV.</translation>
    </message>
    <message>
      <source>Scores a model on labelled images at five levels of degradation, and counts its false alarms on empty imagery.</source>
      <translation>Ocenia model na oznaczonych obrazach przy pięciu poziomach degradacji i liczy jego fałszywe alarmy na pustym zobrazowaniu.</translation>
    </message>
    <message>
      <source>Search</source>
      <translation>Szukanie</translation>
    </message>
    <message>
      <source>Search and plan</source>
      <translation>Przeszukaj i zaplanuj</translation>
    </message>
    <message>
      <source>Search imagery that has a CRS, or pass --table-crs.</source>
      <translation>Przeszukaj zobrazowanie z układem współrzędnych albo podaj --table-crs.</translation>
    </message>
    <message>
      <source>Search only this rectangle: xmin,ymin,xmax,ymax.</source>
      <translation>Przeszukaj tylko ten prostokąt: xmin,ymin,xmax,ymax.</translation>
    </message>
    <message>
      <source>Searches imagery with a model. Writes the candidates, with their positions and uncertainty, and the area that was searched.</source>
      <translation>Przeszukuje zobrazowanie modelem. Zapisuje kandydatów z pozycją i niepewnością oraz przeszukany obszar.</translation>
    </message>
    <message>
      <source>Searches the water area, compares the candidates with charted objects, and plans lines past those that are not charted.</source>
      <translation>Przeszukuje obszar wody, porównuje kandydatów z obiektami z mapy i planuje profile obok tych, których na mapie nie ma.</translation>
    </message>
    <message>
      <source>Set one in QGIS, or pass --crs.</source>
      <translation>Ustaw go w QGIS albo podaj --crs.</translation>
    </message>
    <message>
      <source>Set the layer's CRS in QGIS, or pass --crs.</source>
      <translation>Ustaw układ współrzędnych warstwy w QGIS albo podaj --crs.</translation>
    </message>
    <message>
      <source>Set up</source>
      <translation>Konfiguracja</translation>
    </message>
    <message>
      <source>Set up the engine</source>
      <translation>Zainstaluj silnik</translation>
    </message>
    <message>
      <source>Set up the engine again.</source>
      <translation>Zainstaluj silnik ponownie.</translation>
    </message>
    <message>
      <source>Set up the engine…</source>
      <translation>Zainstaluj silnik…</translation>
    </message>
    <message>
      <source>Share for testing</source>
      <translation>Część testowa</translation>
    </message>
    <message>
      <source>Share for validation</source>
      <translation>Część walidacyjna</translation>
    </message>
    <message>
      <source>Share of empty chips</source>
      <translation>Udział pustych wycinków</translation>
    </message>
    <message>
      <source>Show on map</source>
      <translation>Pokaż na mapie</translation>
    </message>
    <message>
      <source>Shows how a model or a raster will be read, without searching anything.</source>
      <translation>Pokazuje, jak zostanie odczytany model lub raster, niczego nie przeszukując.</translation>
    </message>
    <message>
      <source>Shows where a convolutional network that Bathyscope trained looks (Grad-CAM).</source>
      <translation>Pokazuje, gdzie patrzy sieć splotowa wyuczona w Bathyscope (Grad-CAM).</translation>
    </message>
    <message>
      <source>Shows which pixels a model's score rests on, by hiding random parts of the picture (D-RISE).</source>
      <translation>Pokazuje, od których pikseli zależy ocena modelu, zakrywając losowe części obrazu (D-RISE).</translation>
    </message>
    <message>
      <source>Side-scan (simulated)</source>
      <translation>Sonar boczny (symulacja)</translation>
    </message>
    <message>
      <source>Simulate side-scan sonar</source>
      <translation>Symuluj sonar boczny</translation>
    </message>
    <message>
      <source>Site field</source>
      <translation>Pole stanowiska</translation>
    </message>
    <message>
      <source>Size of point labels (m)</source>
      <translation>Rozmiar etykiet punktowych (m)</translation>
    </message>
    <message>
      <source>Size of point labels (px)</source>
      <translation>Rozmiar etykiet punktowych (px)</translation>
    </message>
    <message>
      <source>Size of the object (m)</source>
      <translation>Rozmiar obiektu (m)</translation>
    </message>
    <message>
      <source>Speed (kn)</source>
      <translation>Prędkość (w)</translation>
    </message>
    <message>
      <source>Split it.</source>
      <translation>Podziel plik.</translation>
    </message>
    <message>
      <source>Split or convert a dataset</source>
      <translation>Podziel lub przekształć zbiór danych</translation>
    </message>
    <message>
      <source>Splits labelled images by site, balanced by labels and strata, and writes them as YOLO or COCO with a manifest.</source>
      <translation>Dzieli oznaczone obrazy według stanowisk, równoważąc etykiety i warstwy próby, i zapisuje je jako YOLO lub COCO z manifestem.</translation>
    </message>
    <message>
      <source>Start afresh</source>
      <translation>Zacznij od nowa</translation>
    </message>
    <message>
      <source>Start from</source>
      <translation>Zacznij od</translation>
    </message>
    <message>
      <source>Start some with: dask worker {0}</source>
      <translation>Uruchom je poleceniem: dask worker {0}</translation>
    </message>
    <message>
      <source>Starting again.</source>
      <translation>Praca zaczyna się od nowa.</translation>
    </message>
    <message>
      <source>Statuses</source>
      <translation>Statusy</translation>
    </message>
    <message>
      <source>Step {0}, {1} s: loss {2}, validation AP50 {3}.</source>
      <translation>Krok {0}, {1} s: strata {2}, walidacyjne AP50 {3}.</translation>
    </message>
    <message>
      <source>Steps</source>
      <translation>Kroki</translation>
    </message>
    <message>
      <source>Stop after this many of the ten validations fall short; 0 never stops.</source>
      <translation>Przerwij, gdy tyle z dziesięciu walidacji wypadnie gorzej; 0 nigdy nie przerywa.</translation>
    </message>
    <message>
      <source>Stopping early: validation has been below its best for {0} rounds.</source>
      <translation>Wcześniejsze zakończenie: wynik walidacji jest poniżej najlepszego od tylu rund: {0}.</translation>
    </message>
    <message>
      <source>Stress-test a model</source>
      <translation>Sprawdź odporność modelu</translation>
    </message>
    <message>
      <source>Study file</source>
      <translation>Plik badania</translation>
    </message>
    <message>
      <source>Summary</source>
      <translation>Podsumowanie</translation>
    </message>
    <message>
      <source>Survey lines</source>
      <translation>Profile pomiarowe</translation>
    </message>
    <message>
      <source>Surveyed points or charted objects. Each is matched to at most one candidate, to give its deviation.</source>
      <translation>Pomierzone punkty lub obiekty z map. Każdy jest dopasowywany do najwyżej jednego kandydata, co daje jego odchyłkę.</translation>
    </message>
    <message>
      <source>Synthesize objects in imagery</source>
      <translation>Wstaw syntetyczne obiekty w zobrazowanie</translation>
    </message>
    <message>
      <source>Takes the place of the CRS in the file, as in EPSG:32633.</source>
      <translation>Zastępuje układ zapisany w pliku, na przykład EPSG:32633.</translation>
    </message>
    <message>
      <source>Target</source>
      <translation>Cel</translation>
    </message>
    <message>
      <source>That is over the limit of 10 Gpx from a web layer. Choose a smaller extent, or a larger pixel size.</source>
      <translation>To przekracza limit 10 Gpx z warstwy sieciowej. Wybierz mniejszy zasięg lub większy piksel.</translation>
    </message>
    <message>
      <source>That makes {0} chips, and the limit is {1}.</source>
      <translation>Liczba wycinków wyniosłaby {0}, a limit to {1}.</translation>
    </message>
    <message>
      <source>The 95% radius of the imagery's own position error. It becomes part of pos_err_m.</source>
      <translation>Promień 95% błędu położenia samego zobrazowania. Staje się częścią pos_err_m.</translation>
    </message>
    <message>
      <source>The CRS of a layer that names none, such as a CSV of eastings and northings.</source>
      <translation>Układ warstwy, która go nie podaje, na przykład pliku CSV ze współrzędnymi płaskimi.</translation>
    </message>
    <message>
      <source>The CRS of some of these layers was changed in QGIS. Search those in a run of their own.</source>
      <translation>Układ niektórych z tych warstw zmieniono w QGIS. Przeszukaj je osobno.</translation>
    </message>
    <message>
      <source>The GPU ran out of memory.</source>
      <translation>Zabrakło pamięci GPU.</translation>
    </message>
    <message>
      <source>The ONNX export differs from the trained network, by {0} in score and {1} px.</source>
      <translation>Eksport ONNX różni się od wyuczonej sieci o {0} w pewności i o {1} px.</translation>
    </message>
    <message>
      <source>The ONNX file to write.</source>
      <translation>Plik ONNX do zapisania.</translation>
    </message>
    <message>
      <source>The area needs {0} lines, and the limit is {1}.</source>
      <translation>Liczba profili dla tego obszaru to {0}, a limit to {1}.</translation>
    </message>
    <message>
      <source>The area to search ({0}) misses the imagery altogether.</source>
      <translation>Obszar poszukiwań ({0}) w ogóle nie pokrywa się ze zobrazowaniem.</translation>
    </message>
    <message>
      <source>The bands that the model gets, in its order, as in 3,2,1.</source>
      <translation>Kanały podawane modelowi, w jego kolejności, na przykład 3,2,1.</translation>
    </message>
    <message>
      <source>The baseline searched another area, so the two cannot be paired.</source>
      <translation>Wynik odniesienia dotyczy innego obszaru, więc nie można ich porównać parami.</translation>
    </message>
    <message>
      <source>The candidates to explain, with commas between. Default: the most confident.</source>
      <translation>Kandydaci do wyjaśnienia, rozdzieleni przecinkami. Domyślnie: najpewniejsi.</translation>
    </message>
    <message>
      <source>The candidates were cut at confidence {0}, so mAP is a lower bound.</source>
      <translation>Kandydatów odcięto przy pewności {0}, więc mAP jest dolnym oszacowaniem.</translation>
    </message>
    <message>
      <source>The computer ran out of memory.</source>
      <translation>Komputerowi zabrakło pamięci.</translation>
    </message>
    <message>
      <source>The coordinates of {0} do not fit its CRS.</source>
      <translation>Współrzędne {0} nie pasują do jego układu współrzędnych.</translation>
    </message>
    <message>
      <source>The dataset {0} needs a job, one of: {1}.</source>
      <translation>Zbiór {0} wymaga zadania, jednego z: {1}.</translation>
    </message>
    <message>
      <source>The dataset's own split seems to put {0} sites on both sides, such as {1}.</source>
      <translation>Własny podział zbioru zdaje się umieszczać po obu stronach te same stanowiska ({0}), np. {1}.</translation>
    </message>
    <message>
      <source>The decision was NOT saved: the file is read-only, locked or full.</source>
      <translation>Decyzja NIE została zapisana: plik jest tylko do odczytu, zablokowany lub brak miejsca.</translation>
    </message>
    <message>
      <source>The disk may be full.</source>
      <translation>Dysk może być pełny.</translation>
    </message>
    <message>
      <source>The engine cannot be started with {python}: {cause}</source>
      <translation>Nie można uruchomić silnika przez {python}: {cause}</translation>
    </message>
    <message>
      <source>The engine could not be set up. Check the network, the proxy or the folder of wheels, and try again.</source>
      <translation>Nie udało się zainstalować silnika. Sprawdź sieć, serwer proxy lub folder pakietów i spróbuj ponownie.</translation>
    </message>
    <message>
      <source>The engine crashed (exit code {code}). It may have run out of memory. Run it again to go on where it stopped.</source>
      <translation>Silnik uległ awarii (kod wyjścia {code}). Mogło zabraknąć pamięci. Uruchom ponownie, aby kontynuować od miejsca przerwania.</translation>
    </message>
    <message>
      <source>The engine does not fit this version of the plugin, and is being updated.</source>
      <translation>Silnik nie pasuje do tej wersji wtyczki i jest aktualizowany.</translation>
    </message>
    <message>
      <source>The engine is being set up already. Wait for that to end.</source>
      <translation>Silnik jest właśnie instalowany. Poczekaj na zakończenie.</translation>
    </message>
    <message>
      <source>The engine is not set up. Run Plugins &gt; Bathyscope &gt; Set up the engine, or bathyscope:setup.</source>
      <translation>Silnik nie jest zainstalowany. Wybierz Wtyczki &gt; Bathyscope &gt; Zainstaluj silnik albo uruchom bathyscope:setup.</translation>
    </message>
    <message>
      <source>The engine is ready.</source>
      <translation>Silnik jest gotowy.</translation>
    </message>
    <message>
      <source>The field that holds the class. Default: label.</source>
      <translation>Pole zawierające klasę. Domyślnie: label.</translation>
    </message>
    <message>
      <source>The first port and starboard pair is used.</source>
      <translation>Użyto pierwszej pary kanałów lewej i prawej burty.</translation>
    </message>
    <message>
      <source>The folder to write.</source>
      <translation>Folder do zapisania.</translation>
    </message>
    <message>
      <source>The graded areas.</source>
      <translation>Ocenione obszary.</translation>
    </message>
    <message>
      <source>The ground pixel size to resample to. Default: the model's, or else the raster's own.</source>
      <translation>Terenowy rozmiar piksela po przepróbkowaniu. Domyślnie: jak w modelu, a w razie braku jak w rastrze.</translation>
    </message>
    <message>
      <source>The ground size of a pixel in images that have no scale of their own.</source>
      <translation>Terenowy rozmiar piksela w obrazach, które nie mają własnej skali.</translation>
    </message>
    <message>
      <source>The image to write.</source>
      <translation>Obraz do zapisania.</translation>
    </message>
    <message>
      <source>The imagery of the candidates. Default: where it was when it was searched.</source>
      <translation>Zobrazowanie kandydatów. Domyślnie: tam, gdzie było podczas szukania.</translation>
    </message>
    <message>
      <source>The imagery of {0} is not to be found.</source>
      <translation>Nie można znaleźć zobrazowania kandydata {0}.</translation>
    </message>
    <message>
      <source>The imagery's own accuracy is included.</source>
      <translation>Uwzględniono dokładność samego zobrazowania.</translation>
    </message>
    <message>
      <source>The imagery's own accuracy is not included: give it with --accuracy.</source>
      <translation>Nie uwzględniono dokładności samego zobrazowania: podaj ją przez --accuracy.</translation>
    </message>
    <message>
      <source>The imagery's own accuracy was not given, so {0} m is allowed for it.</source>
      <translation>Nie podano dokładności samego zobrazowania, więc przyjęto na nią {0} m.</translation>
    </message>
    <message>
      <source>The images hold no labelled objects.</source>
      <translation>Obrazy nie zawierają oznaczonych obiektów.</translation>
    </message>
    <message>
      <source>The kind of bottom.</source>
      <translation>Rodzaj dna.</translation>
    </message>
    <message>
      <source>The labelled area misses {0} altogether.</source>
      <translation>Oznaczony obszar w ogóle nie pokrywa się z {0}.</translation>
    </message>
    <message>
      <source>The last two are the mean score as up to half of the pixels are hidden.</source>
      <translation>Dwie ostatnie kolumny to średnia pewność przy zakrywaniu do połowy pikseli.</translation>
    </message>
    <message>
      <source>The layer has unsaved edits. Save or discard them first.</source>
      <translation>Warstwa ma niezapisane zmiany. Najpierw je zapisz lub odrzuć.</translation>
    </message>
    <message>
      <source>The layer is reviewed: the confirmed are labels, the rejected background, and the rest is ignored.</source>
      <translation>Warstwa jest oceniona: potwierdzeni kandydaci są etykietami, odrzuceni tłem, a reszta jest pomijana.</translation>
    </message>
    <message>
      <source>The layer of candidates</source>
      <translation>Warstwa kandydatów</translation>
    </message>
    <message>
      <source>The layer was temporary. So that no decision is lost, it is now kept in {path}</source>
      <translation>Warstwa była tymczasowa. Aby nie stracić żadnej decyzji, jest teraz przechowywana w {path}</translation>
    </message>
    <message>
      <source>The least overlap with the truth. Default: 0.5.</source>
      <translation>Najmniejsze pokrycie z obiektem wzorcowym. Domyślnie: 0,5.</translation>
    </message>
    <message>
      <source>The limit is {0} times coarser or {1} times finer.</source>
      <translation>Limit to piksel {0} razy większy lub {1} razy mniejszy.</translation>
    </message>
    <message>
      <source>The line is drawn at {0} m a pixel.</source>
      <translation>Profil narysowano w rozdzielczości {0} m na piksel.</translation>
    </message>
    <message>
      <source>The lines have no place in {0}.</source>
      <translation>Profile nie mieszczą się w układzie {0}.</translation>
    </message>
    <message>
      <source>The map</source>
      <translation>Mapa</translation>
    </message>
    <message>
      <source>The model takes {0} bands and {1} has {2}, not counting alpha.</source>
      <translation>Liczba kanałów modelu to {0}, a {1} ma ich {2}, nie licząc kanału alfa.</translation>
    </message>
    <message>
      <source>The model that found these candidates is not to be found.</source>
      <translation>Nie można znaleźć modelu, który wykrył tych kandydatów.</translation>
    </message>
    <message>
      <source>The model's output has {0} {1}, where the layout {2} needs {3}.</source>
      <translation>Wyjście modelu ma {0} ({1}), a układ {2} wymaga {3}.</translation>
    </message>
    <message>
      <source>The model's share of pos_err_m is assumed ({0} px and {1} of the length), as the model has no measured error.</source>
      <translation>Udział modelu w pos_err_m jest założony ({0} px i {1} długości), bo błędu modelu nie zmierzono.</translation>
    </message>
    <message>
      <source>The model's share of pos_err_m is measured.</source>
      <translation>Udział modelu w pos_err_m jest zmierzony.</translation>
    </message>
    <message>
      <source>The name of a shipped model, or an ONNX file.</source>
      <translation>Nazwa dołączonego modelu albo plik ONNX.</translation>
    </message>
    <message>
      <source>The object fits nowhere in the water area.</source>
      <translation>Obiekt nie mieści się nigdzie w obszarze wody.</translation>
    </message>
    <message>
      <source>The operating point; mAP and the sweep use every candidate. Default: the model's, or all of a layer.</source>
      <translation>Punkt pracy; mAP i przegląd progów używają wszystkich kandydatów. Domyślnie: próg modelu albo cała warstwa.</translation>
    </message>
    <message>
      <source>The outputs of {0} ({1}) do not fit the layout {2}.</source>
      <translation>Wyjścia modelu {0} ({1}) nie pasują do układu {2}.</translation>
    </message>
    <message>
      <source>The paths in the file start here. Default: the file's folder.</source>
      <translation>Tu zaczynają się ścieżki z pliku. Domyślnie: folder pliku.</translation>
    </message>
    <message>
      <source>The picture to write.</source>
      <translation>Obraz do zapisania.</translation>
    </message>
    <message>
      <source>The pixels are much coarser than the model's {0} m.</source>
      <translation>Piksele są znacznie większe niż {0} m, których oczekuje model.</translation>
    </message>
    <message>
      <source>The plugin is version {0}, and the engine in {1} is {2}.</source>
      <translation>Wtyczka ma wersję {0}, a silnik w {1} wersję {2}.</translation>
    </message>
    <message>
      <source>The position in {0} never changes, so the line cannot be laid on the map.</source>
      <translation>Pozycja w {0} się nie zmienia, więc profilu nie można umieścić na mapie.</translation>
    </message>
    <message>
      <source>The positions in {0} do not fit {1}.</source>
      <translation>Pozycje w {0} nie pasują do układu {1}.</translation>
    </message>
    <message>
      <source>The pretrained weights of {0} cannot be had from {1} ({2}).</source>
      <translation>Nie można pobrać wstępnie wyuczonych wag {0} z {1} ({2}).</translation>
    </message>
    <message>
      <source>The raster to cut.</source>
      <translation>Raster do pocięcia.</translation>
    </message>
    <message>
      <source>The result. A GeoPackage holds the coverage and the style too.</source>
      <translation>Wynik. GeoPackage zawiera też przeszukany obszar i styl.</translation>
    </message>
    <message>
      <source>The same seed gives the same draws.</source>
      <translation>To samo ziarno daje te same losowania.</translation>
    </message>
    <message>
      <source>The scale is unknown, so it is searched at {0}.</source>
      <translation>Skala jest nieznana, więc przeszukiwanie odbywa się {0}.</translation>
    </message>
    <message>
      <source>The scheduler at {0} has no workers.</source>
      <translation>Planista pod adresem {0} nie ma węzłów.</translation>
    </message>
    <message>
      <source>The search has {0}, and the limit of one run is {1} pixels in {2} tiles.</source>
      <translation>Poszukiwanie obejmuje {0}, a limit jednego uruchomienia to {1} pikseli w {2} kafli.</translation>
    </message>
    <message>
      <source>The self-test failed: PROJ gives a wrong position.</source>
      <translation>Autotest się nie powiódł: PROJ podaje błędną pozycję.</translation>
    </message>
    <message>
      <source>The self-test failed: {0} gave {1} boxes for {2} discs.</source>
      <translation>Autotest się nie powiódł: {0} dał ramek: {1}, a tarcz jest: {2}.</translation>
    </message>
    <message>
      <source>The share of a tile that its neighbour sees too. Default: the model's, or else 0.2.</source>
      <translation>Część kafla, którą widzi też jego sąsiad. Domyślnie: jak w modelu, a w razie braku 0,2.</translation>
    </message>
    <message>
      <source>The side of a box around a point.</source>
      <translation>Bok ramki wokół punktu.</translation>
    </message>
    <message>
      <source>The side of a frame.</source>
      <translation>Bok klatki.</translation>
    </message>
    <message>
      <source>The side of a tile. Default: the model's.</source>
      <translation>Bok kafla. Domyślnie: jak w modelu.</translation>
    </message>
    <message>
      <source>The side of an image.</source>
      <translation>Bok obrazu.</translation>
    </message>
    <message>
      <source>The straight run at each end of a line. Default: half the range.</source>
      <translation>Prosty odcinek na każdym końcu profilu. Domyślnie: połowa zasięgu.</translation>
    </message>
    <message>
      <source>The time that the run may take.</source>
      <translation>Czas, jaki może zająć uczenie.</translation>
    </message>
    <message>
      <source>The training part holds no labelled objects.</source>
      <translation>Część ucząca nie zawiera oznaczonych obiektów.</translation>
    </message>
    <message>
      <source>The truth is a layer, so give the imagery to run the model on, with --imagery.</source>
      <translation>Dane wzorcowe są warstwą, więc podaj przez --imagery zobrazowanie, na którym ma działać model.</translation>
    </message>
    <message>
      <source>The values to try, with seeds and folds.</source>
      <translation>Wartości do sprawdzenia, z ziarnami i podziałami.</translation>
    </message>
    <message>
      <source>The variant {0} comes twice, or there are more than {1}.</source>
      <translation>Wariant {0} występuje dwa razy albo wariantów jest więcej niż {1}.</translation>
    </message>
    <message>
      <source>The water area misses the imagery altogether.</source>
      <translation>Obszar wody w ogóle nie pokrywa się ze zobrazowaniem.</translation>
    </message>
    <message>
      <source>Their lines keep clear of them and see one part each.</source>
      <translation>Ich profile omijają je i każdy widzi tylko część.</translation>
    </message>
    <message>
      <source>There is no augmentation called {0}.</source>
      <translation>Nie ma augmentacji o nazwie {0}.</translation>
    </message>
    <message>
      <source>There is no model {0}.</source>
      <translation>Nie ma modelu {0}.</translation>
    </message>
    <message>
      <source>There is no network called {0}.</source>
      <translation>Nie ma sieci o nazwie {0}.</translation>
    </message>
    <message>
      <source>There is no network {0}.</source>
      <translation>Nie ma sieci {0}.</translation>
    </message>
    <message>
      <source>These candidates come from several images that are not on the map.</source>
      <translation>Ci kandydaci pochodzą z kilku obrazów bez georeferencji.</translation>
    </message>
    <message>
      <source>These candidates lie too far apart for one heat map.</source>
      <translation>Ci kandydaci leżą zbyt daleko od siebie na jedną mapę ciepła.</translation>
    </message>
    <message>
      <source>These candidates were not compared with known objects (detect --reference), so all count as uncharted.</source>
      <translation>Tych kandydatów nie porównano ze znanymi obiektami (detect --reference), więc wszyscy liczą się jako nieznani.</translation>
    </message>
    <message>
      <source>They are not searched.</source>
      <translation>Nie są przeszukiwane.</translation>
    </message>
    <message>
      <source>They may have too little memory.</source>
      <translation>Mogą mieć za mało pamięci.</translation>
    </message>
    <message>
      <source>This needs {0}.</source>
      <translation>Do tego potrzebny jest pakiet {0}.</translation>
    </message>
    <message>
      <source>This network takes one band or three.</source>
      <translation>Ta sieć przyjmuje jeden kanał albo trzy.</translation>
    </message>
    <message>
      <source>Tile overlap</source>
      <translation>Zakładka kafli</translation>
    </message>
    <message>
      <source>Tile size (px)</source>
      <translation>Rozmiar kafla (px)</translation>
    </message>
    <message>
      <source>To each side.</source>
      <translation>Na każdą burtę.</translation>
    </message>
    <message>
      <source>Train</source>
      <translation>Uczenie</translation>
    </message>
    <message>
      <source>Train a model</source>
      <translation>Wyucz model</translation>
    </message>
    <message>
      <source>Train on my review</source>
      <translation>Doucz na moim przeglądzie</translation>
    </message>
    <message>
      <source>Train this many steps, however long they take.</source>
      <translation>Ucz przez tyle kroków, niezależnie od czasu.</translation>
    </message>
    <message>
      <source>Training diverged: the loss is not a number.</source>
      <translation>Uczenie się rozbiegło: strata nie jest liczbą.</translation>
    </message>
    <message>
      <source>Training on {0} confirmed and {1} rejected candidates.</source>
      <translation>Uczenie na kandydatach potwierdzonych ({0}) i odrzuconych ({1}).</translation>
    </message>
    <message>
      <source>Training too</source>
      <translation>Także uczenie</translation>
    </message>
    <message>
      <source>Training {0} on {1}: {2} images, {3} more to validate, at {4} times their size, in crops of {5} px.</source>
      <translation>Uczenie sieci {0} na {1}; obrazy: {2}, do walidacji: {3}, powiększenie: {4}, kadry po {5} px.</translation>
    </message>
    <message>
      <source>Trains a detector on labelled images, and writes an ONNX model that detects with no further settings.</source>
      <translation>Uczy detektor na oznaczonych obrazach i zapisuje model ONNX, który wykrywa bez dalszych ustawień.</translation>
    </message>
    <message>
      <source>Trains a model further: confirmed and added objects are labels, rejected ones are hard negatives, and the rest are ignored.</source>
      <translation>Doucza model: obiekty potwierdzone i dodane są etykietami, odrzucone trudnymi przykładami tła, a reszta jest pomijana.</translation>
    </message>
    <message>
      <source>Trains and scores every combination of the settings in a TOML file, and compares them. Run it again to resume.</source>
      <translation>Uczy i ocenia każdą kombinację ustawień z pliku TOML i je porównuje. Uruchom ponownie, aby wznowić.</translation>
    </message>
    <message>
      <source>Truth</source>
      <translation>Dane wzorcowe</translation>
    </message>
    <message>
      <source>Turns one side-scan line into a slant-corrected, gain-levelled GeoTIFF, placed at the towfish. To mosaic many lines, use PINGMapper.</source>
      <translation>Zamienia jeden profil sonaru bocznego w GeoTIFF z korekcją odległości skośnej i wyrównanym wzmocnieniem, w pozycji sonaru. Do mozaiki z wielu profili użyj programu PINGMapper.</translation>
    </message>
    <message>
      <source>Typical length (m)</source>
      <translation>Typowa długość (m)</translation>
    </message>
    <message>
      <source>Ultralytics {0} has no detector called {1}.</source>
      <translation>Ultralytics {0} nie ma detektora o nazwie {1}.</translation>
    </message>
    <message>
      <source>Undo</source>
      <translation>Cofnij</translation>
    </message>
    <message>
      <source>Unsure</source>
      <translation>Niepewny</translation>
    </message>
    <message>
      <source>Update Bathyscope.</source>
      <translation>Zaktualizuj Bathyscope.</translation>
    </message>
    <message>
      <source>Update the older one.</source>
      <translation>Zaktualizuj starszy składnik.</translation>
    </message>
    <message>
      <source>Use --distance in place of --iou.</source>
      <translation>Użyj --distance zamiast --iou.</translation>
    </message>
    <message>
      <source>Use chips and train.</source>
      <translation>Użyj narzędzi chips i train.</translation>
    </message>
    <message>
      <source>Use explain, which takes any model.</source>
      <translation>Użyj narzędzia explain, które przyjmuje każdy model.</translation>
    </message>
    <message>
      <source>Use one for detect, obb or segment.</source>
      <translation>Użyj modelu do zadania detect, obb lub segment.</translation>
    </message>
    <message>
      <source>Use one of the type Detector.</source>
      <translation>Użyj modelu typu Detector.</translation>
    </message>
    <message>
      <source>Use other imagery, or name the bands with --bands.</source>
      <translation>Użyj innego zobrazowania albo wskaż kanały przez --bands.</translation>
    </message>
    <message>
      <source>Use the original.</source>
      <translation>Użyj oryginału.</translation>
    </message>
    <message>
      <source>Variant {0} of {1}: {2}.</source>
      <translation>Wariant {0} z {1}: {2}.</translation>
    </message>
    <message>
      <source>View</source>
      <translation>Widok</translation>
    </message>
    <message>
      <source>Visibility</source>
      <translation>Widoczność</translation>
    </message>
    <message>
      <source>Visibility is poor or severe in {0} of it.</source>
      <translation>Na {0} obszaru widoczność jest słaba lub bardzo zła.</translation>
    </message>
    <message>
      <source>Visibility is unknown in {0} of it.</source>
      <translation>Na {0} obszaru widoczność jest nieznana.</translation>
    </message>
    <message>
      <source>Visibility: {0}.</source>
      <translation>Widoczność: {0}.</translation>
    </message>
    <message>
      <source>Wait for it, or choose another name.</source>
      <translation>Poczekaj na nie albo wybierz inną nazwę.</translation>
    </message>
    <message>
      <source>Water area</source>
      <translation>Obszar wody</translation>
    </message>
    <message>
      <source>Water at another height lies elsewhere.</source>
      <translation>Woda na innej wysokości leży gdzie indziej.</translation>
    </message>
    <message>
      <source>Waterfalls to render into, with the track down the middle.</source>
      <translation>Sonogramy, w które wstawiane są obiekty, z trasą pośrodku.</translation>
    </message>
    <message>
      <source>Waypoints</source>
      <translation>Punkty trasy</translation>
    </message>
    <message>
      <source>Weaker candidates are left out. Default: the model's.</source>
      <translation>Słabsi kandydaci są pomijani. Domyślnie: próg modelu.</translation>
    </message>
    <message>
      <source>What is labelled.</source>
      <translation>Co jest oznaczane.</translation>
    </message>
    <message>
      <source>What the model is run on, where the truth is a layer.</source>
      <translation>Na czym uruchomić model, gdy danymi wzorcowymi jest warstwa.</translation>
    </message>
    <message>
      <source>Where every object has been labelled. Default: the whole raster.</source>
      <translation>Gdzie oznaczono wszystkie obiekty. Domyślnie: cały raster.</translation>
    </message>
    <message>
      <source>Where no names are given.</source>
      <translation>Gdy nie podano nazw.</translation>
    </message>
    <message>
      <source>Where the demo's files go.</source>
      <translation>Miejsce na pliki przykładu.</translation>
    </message>
    <message>
      <source>Where the model runs. With auto, a GPU is used if there is one.</source>
      <translation>Gdzie działa model. Przy auto używane jest GPU, jeśli jest dostępne.</translation>
    </message>
    <message>
      <source>Whole sites are held out, to about this share of the labels.</source>
      <translation>Odkładane są całe stanowiska, do mniej więcej takiej części etykiet.</translation>
    </message>
    <message>
      <source>With 200, a second set of lines looks under the first.</source>
      <translation>Przy 200 drugi zestaw profili widzi pas pod pierwszym.</translation>
    </message>
    <message>
      <source>With auto, reduced precision is used where a check shows the same detections as float32.</source>
      <translation>Przy auto obniżona precyzja jest używana, gdy test daje te same wykrycia co float32.</translation>
    </message>
    <message>
      <source>With commas between, as in confirmed,unsure. Default: all but rejected.</source>
      <translation>Rozdzielone przecinkami, na przykład confirmed,unsure. Domyślnie: wszystkie oprócz rejected.</translation>
    </message>
    <message>
      <source>Wrecks</source>
      <translation>Wraki</translation>
    </message>
    <message>
      <source>Write each candidate as its outline or as its centre.</source>
      <translation>Zapisz każdego kandydata jako obrys albo jako środek.</translation>
    </message>
    <message>
      <source>Write the contact report</source>
      <translation>Zapisz raport kontaktów</translation>
    </message>
    <message>
      <source>Write this many datasets, each with another part to test on.</source>
      <translation>Zapisz tyle zbiorów, każdy z inną częścią testową.</translation>
    </message>
    <message>
      <source>Writes a contact sheet of the crops that training would show a network.</source>
      <translation>Zapisuje arkusz miniatur kadrów, które sieć widziałaby podczas uczenia.</translation>
    </message>
    <message>
      <source>Writes side-scan lines that cover an area. Lines are not checked against depth or hazards.</source>
      <translation>Zapisuje profile sonaru bocznego pokrywające obszar. Profile nie są sprawdzane pod kątem głębokości ani przeszkód.</translation>
    </message>
    <message>
      <source>Writes waypoints, side-scan lines past each candidate, and a short order of visits. Lines are not checked against depth or hazards.</source>
      <translation>Zapisuje punkty trasy, profile sonaru bocznego obok każdego kandydata i krótką kolejność ich odwiedzania. Profile nie są sprawdzane pod kątem głębokości ani przeszkód.</translation>
    </message>
    <message>
      <source>Written to {0}</source>
      <translation>Zapisano w {0}</translation>
    </message>
    <message>
      <source>Written to {0}; look at {1} there.</source>
      <translation>Zapisano w {0}; obejrzyj tam {1}.</translation>
    </message>
    <message>
      <source>YOLO, COCO, Pascal VOC, box CSV, masks and BIIGLE's CSV are read.</source>
      <translation>Odczytywane są formaty YOLO, COCO, Pascal VOC, CSV z ramkami, maski i CSV z BIIGLE.</translation>
    </message>
    <message>
      <source>a check gave the same detections as float32</source>
      <translation>kontrola dała te same wykrycia co float32</translation>
    </message>
    <message>
      <source>a number</source>
      <translation>liczbę</translation>
    </message>
    <message>
      <source>a whole number</source>
      <translation>liczbę całkowitą</translation>
    </message>
    <message>
      <source>as given</source>
      <translation>jak podano</translation>
    </message>
    <message>
      <source>centres within {0}</source>
      <translation>środki w odległości do {0}</translation>
    </message>
    <message>
      <source>class scores</source>
      <translation>oceny klas</translation>
    </message>
    <message>
      <source>colour table</source>
      <translation>tabela kolorów</translation>
    </message>
    <message>
      <source>compact (the default), compact-light, csc-yolo, deformable-detr, faster-rcnn, or an Ultralytics detector, as in yolo11n.</source>
      <translation>compact (domyślna), compact-light, csc-yolo, deformable-detr, faster-rcnn albo detektor Ultralytics, np. yolo11n.</translation>
    </message>
    <message>
      <source>confirmed</source>
      <translation>potwierdzony</translation>
    </message>
    <message>
      <source>control points</source>
      <translation>punkty kontrolne</translation>
    </message>
    <message>
      <source>drone photo</source>
      <translation>zdjęcie z drona</translation>
    </message>
    <message>
      <source>hub, none, or a folder or file.</source>
      <translation>hub, none albo folder lub plik.</translation>
    </message>
    <message>
      <source>it is no faster here</source>
      <translation>nie jest tu szybszy</translation>
    </message>
    <message>
      <source>it is not a number</source>
      <translation>to nie jest liczba</translation>
    </message>
    <message>
      <source>it is out of range for degrees</source>
      <translation>wykracza to poza zakres stopni</translation>
    </message>
    <message>
      <source>its hemisphere must be {0} or {1}, and agree with its sign</source>
      <translation>półkulą musi być {0} lub {1}, zgodnie ze znakiem</translation>
    </message>
    <message>
      <source>its minutes or seconds are impossible</source>
      <translation>minuty lub sekundy są niemożliwe</translation>
    </message>
    <message>
      <source>its own pixels</source>
      <translation>na jego własnych pikselach</translation>
    </message>
    <message>
      <source>its scores differ from float32 by {0} and its centres by {1} px</source>
      <translation>jego pewności różnią się od float32 o {0}, a środki o {1} px</translation>
    </message>
    <message>
      <source>its tags lack the height above ground, the heading or the 35 mm focal length</source>
      <translation>w znacznikach brak wysokości nad terenem, kursu lub ogniskowej dla formatu 35 mm</translation>
    </message>
    <message>
      <source>new</source>
      <translation>nowy</translation>
    </message>
    <message>
      <source>no GPU was found</source>
      <translation>nie znaleziono GPU</translation>
    </message>
    <message>
      <source>not {0}: {1}</source>
      <translation>nie {0}: {1}</translation>
    </message>
    <message>
      <source>nothing faster is installed</source>
      <translation>nie zainstalowano nic szybszego</translation>
    </message>
    <message>
      <source>rejected</source>
      <translation>odrzucony</translation>
    </message>
    <message>
      <source>sets of mask prototypes</source>
      <translation>zestawy prototypów masek</translation>
    </message>
    <message>
      <source>several scales</source>
      <translation>w kilku skalach</translation>
    </message>
    <message>
      <source>the camera looks {0} degrees away from straight down</source>
      <translation>aparat jest odchylony od pionu o {0} stopni</translation>
    </message>
    <message>
      <source>the centre inside the true box</source>
      <translation>środek wewnątrz ramki wzorcowej</translation>
    </message>
    <message>
      <source>the disk is full</source>
      <translation>dysk jest pełny</translation>
    </message>
    <message>
      <source>the extent</source>
      <translation>zasięg</translation>
    </message>
    <message>
      <source>the job is too small for another runtime to pay off</source>
      <translation>zadanie jest za małe, by opłacało się inne środowisko wykonawcze</translation>
    </message>
    <message>
      <source>there is no {0}</source>
      <translation>nie ma {0}</translation>
    </message>
    <message>
      <source>this processor has no bfloat16</source>
      <translation>ten procesor nie obsługuje bfloat16</translation>
    </message>
    <message>
      <source>unsure</source>
      <translation>niepewny</translation>
    </message>
    <message>
      <source>{0} (in {1})</source>
      <translation>{0} (w {1})</translation>
    </message>
    <message>
      <source>{0} and {1} more inputs</source>
      <translation>{0} i inne pliki ({1})</translation>
    </message>
    <message>
      <source>{0} candidates</source>
      <translation>Kandydaci: {0}</translation>
    </message>
    <message>
      <source>{0} candidates are chosen, and the limit is {1}.</source>
      <translation>Liczba wybranych kandydatów to {0}, a limit to {1}.</translation>
    </message>
    <message>
      <source>{0} candidates get no picture: their imagery was not found.</source>
      <translation>Kandydaci bez obrazka: {0}; nie znaleziono ich zobrazowania.</translation>
    </message>
    <message>
      <source>{0} candidates in {1}, such as {2}, have no georeference, so no boat can be sent to them.</source>
      <translation>Kandydaci ({0}) w {1}, np. {2}, nie mają georeferencji, więc nie można do nich wysłać łodzi.</translation>
    </message>
    <message>
      <source>{0} candidates, such as {1}, are with their uncertainty too wide for one pass at a range of {2} m.</source>
      <translation>Kandydaci ({0}), np. {1}, są wraz z niepewnością zbyt szerocy na jedno przejście przy zasięgu {2} m.</translation>
    </message>
    <message>
      <source>{0} cannot be drawn at {1} m a pixel: check its positions, or pass another --gsd.</source>
      <translation>Nie można narysować {0} w rozdzielczości {1} m na piksel: sprawdź pozycje albo podaj inne --gsd.</translation>
    </message>
    <message>
      <source>{0} chips, ready to be labelled.</source>
      <translation>Wycinki gotowe do oznaczenia: {0}.</translation>
    </message>
    <message>
      <source>{0} contacts.</source>
      <translation>Kontakty: {0}.</translation>
    </message>
    <message>
      <source>{0} could be any of {1} labelled images.</source>
      <translation>{0} może być każdym z kilku oznaczonych obrazów ({1}).</translation>
    </message>
    <message>
      <source>{0} could mean {1} or {2}.</source>
      <translation>{0} może oznaczać {1} albo {2}.</translation>
    </message>
    <message>
      <source>{0} does not exist.</source>
      <translation>{0} nie istnieje.</translation>
    </message>
    <message>
      <source>{0} does not find {1}, so its map is empty.</source>
      <translation>{0} nie znajduje kandydata {1}, więc jego mapa jest pusta.</translation>
    </message>
    <message>
      <source>{0} exists.</source>
      <translation>{0} już istnieje.</translation>
    </message>
    <message>
      <source>{0} failed on an input of shape {1}: {2}</source>
      <translation>{0} zawiódł na wejściu o kształcie {1}: {2}</translation>
    </message>
    <message>
      <source>{0} files such as {1} are in a format that is not read.</source>
      <translation>Pliki ({0}), np. {1}, mają nieobsługiwany format.</translation>
    </message>
    <message>
      <source>{0} folds need at least as many sites.</source>
      <translation>Liczba stanowisk nie może być mniejsza niż liczba podziałów ({0}).</translation>
    </message>
    <message>
      <source>{0} gave NaN for a tile, which therefore cannot count as searched.</source>
      <translation>{0} dał NaN dla kafla, którego nie można więc uznać za przeszukany.</translation>
    </message>
    <message>
      <source>{0} gives scores above 1 when read as {1}.</source>
      <translation>{0} daje pewności powyżej 1, gdy czytać go jako {1}.</translation>
    </message>
    <message>
      <source>{0} has no CRS, so {1} cannot be placed on it.</source>
      <translation>{0} nie ma układu współrzędnych, więc nie można na nim umieścić {1}.</translation>
    </message>
    <message>
      <source>{0} has no candidate called {1}.</source>
      <translation>W {0} nie ma kandydata o nazwie {1}.</translation>
    </message>
    <message>
      <source>{0} has no field {1}.</source>
      <translation>{0} nie ma pola {1}.</translation>
    </message>
    <message>
      <source>{0} has no header row with longitude and latitude, x and y, or WKT.</source>
      <translation>{0} nie ma wiersza nagłówka z długością i szerokością geograficzną, x i y ani WKT.</translation>
    </message>
    <message>
      <source>{0} has no scale, so an object cannot be sized in it.</source>
      <translation>{0} nie ma skali, więc nie można ustalić w nim rozmiaru obiektu.</translation>
    </message>
    <message>
      <source>{0} has no setting called {1}.</source>
      <translation>{0} nie ma ustawienia o nazwie {1}.</translation>
    </message>
    <message>
      <source>{0} has no world file or other georeference, so --crs cannot place it.</source>
      <translation>{0} nie ma pliku world ani innej georeferencji, więc --crs nie umieści go na mapie.</translation>
    </message>
    <message>
      <source>{0} has pixels of {1} m, and the search needs {2} m.</source>
      <translation>{0} ma piksele {1} m, a poszukiwanie wymaga {2} m.</translation>
    </message>
    <message>
      <source>{0} has too few sites with labels to test on.</source>
      <translation>{0} ma za mało oznaczonych stanowisk do testu.</translation>
    </message>
    <message>
      <source>{0} has {1} channels.</source>
      <translation>Liczba kanałów w {0}: {1}.</translation>
    </message>
    <message>
      <source>{0} has {1} layers with geometry ({2}).</source>
      <translation>Liczba warstw z geometrią w {0}: {1} ({2}).</translation>
    </message>
    <message>
      <source>{0} holds complex numbers.</source>
      <translation>{0} zawiera liczby zespolone.</translation>
    </message>
    <message>
      <source>{0} holds eastings and northings and names no CRS.</source>
      <translation>{0} zawiera współrzędne płaskie i nie podaje ich układu.</translation>
    </message>
    <message>
      <source>{0} holds no altitude, so it is taken from the first echo of the bed.</source>
      <translation>{0} nie zawiera wysokości nad dnem, więc wzięto ją z pierwszego echa dna.</translation>
    </message>
    <message>
      <source>{0} holds no candidates to explain.</source>
      <translation>{0} nie zawiera kandydatów do wyjaśnienia.</translation>
    </message>
    <message>
      <source>{0} holds no data at the positions in {1}.</source>
      <translation>{0} nie ma danych w pozycjach z {1}.</translation>
    </message>
    <message>
      <source>{0} holds no images.</source>
      <translation>{0} nie zawiera obrazów.</translation>
    </message>
    <message>
      <source>{0} holds no polygons, so it marks no area.</source>
      <translation>{0} nie zawiera poligonów, więc nie wyznacza obszaru.</translation>
    </message>
    <message>
      <source>{0} holds no positions, so the line cannot be laid on the map.</source>
      <translation>{0} nie zawiera pozycji, więc profilu nie można umieścić na mapie.</translation>
    </message>
    <message>
      <source>{0} holds no side-scan line with a port and a starboard channel.</source>
      <translation>{0} nie zawiera profilu sonaru bocznego z kanałami lewej i prawej burty.</translation>
    </message>
    <message>
      <source>{0} holds points, which have no size.</source>
      <translation>{0} zawiera punkty, które nie mają rozmiaru.</translation>
    </message>
    <message>
      <source>{0} holds reviewed candidates on the map, and this imagery has no CRS.</source>
      <translation>{0} zawiera ocenionych kandydatów na mapie, a to zobrazowanie nie ma układu współrzędnych.</translation>
    </message>
    <message>
      <source>{0} holds several rasters, or none.</source>
      <translation>{0} zawiera kilka rastrów albo żadnego.</translation>
    </message>
    <message>
      <source>{0} holds {1} images and no labels for them.</source>
      <translation>{0} zawiera obrazy ({1}), ale żadnych etykiet do nich.</translation>
    </message>
    <message>
      <source>{0} images</source>
      <translation>obrazy: {0}</translation>
    </message>
    <message>
      <source>{0} images with {1} labels.</source>
      <translation>Obrazy: {0}, etykiety: {1}.</translation>
    </message>
    <message>
      <source>{0} images, such as {1}, have no labels and are left out.</source>
      <translation>Pominięto obrazy bez etykiet ({0}), np. {1}.</translation>
    </message>
    <message>
      <source>{0} in {1} km² searched ({2} per km²).</source>
      <translation>{0} na przeszukanych {1} km² ({2} na km²).</translation>
    </message>
    <message>
      <source>{0} in {1} searched (the area is unknown).</source>
      <translation>{0}; przeszukano {1} (powierzchnia jest nieznana).</translation>
    </message>
    <message>
      <source>{0} is cut off or damaged at byte {1} of {2}.</source>
      <translation>{0} jest ucięty lub uszkodzony od bajtu {1} z {2}.</translation>
    </message>
    <message>
      <source>{0} is empty (0 bytes).</source>
      <translation>{0} jest pusty (0 bajtów).</translation>
    </message>
    <message>
      <source>{0} is empty or is not an XTF recording.</source>
      <translation>{0} jest pusty albo nie jest nagraniem XTF.</translation>
    </message>
    <message>
      <source>{0} is given twice, and would be overwritten.</source>
      <translation>{0} podano dwa razy i zostałby nadpisany.</translation>
    </message>
    <message>
      <source>{0} is installed, but found no device or driver</source>
      <translation>{0} jest zainstalowany, ale nie znalazł urządzenia ani sterownika</translation>
    </message>
    <message>
      <source>{0} is not a CRS.</source>
      <translation>{0} nie jest układem współrzędnych.</translation>
    </message>
    <message>
      <source>{0} is not a convolutional network that Bathyscope trained.</source>
      <translation>{0} nie jest siecią splotową wyuczoną przez Bathyscope.</translation>
    </message>
    <message>
      <source>{0} is not a {1} network that Bathyscope trained, so --start cannot use it.</source>
      <translation>{0} nie jest siecią {1} wyuczoną przez Bathyscope, więc --start nie może go użyć.</translation>
    </message>
    <message>
      <source>{0} is not an ONNX model that can be loaded.</source>
      <translation>{0} nie jest modelem ONNX, który można wczytać.</translation>
    </message>
    <message>
      <source>{0} is one of {1}, not {2}.</source>
      <translation>{0} przyjmuje jedną z wartości {1}, a nie {2}.</translation>
    </message>
    <message>
      <source>{0} is over the limit of {1} GB for one line.</source>
      <translation>{0} przekracza limit {1} GB na jeden profil.</translation>
    </message>
    <message>
      <source>{0} is over the limit of {1} pixels to degrade.</source>
      <translation>{0} przekracza limit {1} pikseli do pogorszenia.</translation>
    </message>
    <message>
      <source>{0} is required.</source>
      <translation>Trzeba podać {0}.</translation>
    </message>
    <message>
      <source>{0} is the area that was searched.</source>
      <translation>{0} to przeszukany obszar.</translation>
    </message>
    <message>
      <source>{0} is too small to serve as seabed.</source>
      <translation>{0} jest za mały, by służyć jako dno.</translation>
    </message>
    <message>
      <source>{0} is wholly transparent.</source>
      <translation>{0} jest całkowicie przezroczysty.</translation>
    </message>
    <message>
      <source>{0} km, {1} h {2} min at {3} kn</source>
      <translation>{0} km, {1} h {2} min przy {3} w.</translation>
    </message>
    <message>
      <source>{0} labelled images are missing, such as {1}.</source>
      <translation>Brakuje oznaczonych obrazów ({0}), np. {1}.</translation>
    </message>
    <message>
      <source>{0} labelled images were not searched, and their objects are not misses.</source>
      <translation>Nie przeszukano oznaczonych obrazów ({0}), a ich obiekty nie liczą się jako pominięte.</translation>
    </message>
    <message>
      <source>{0} lies inside a dataset that is read.</source>
      <translation>{0} leży wewnątrz odczytywanego zbioru.</translation>
    </message>
    <message>
      <source>{0} lines ({1}).</source>
      <translation>Profile: {0} ({1}).</translation>
    </message>
    <message>
      <source>{0} matched to known objects, mean deviation {1} m.</source>
      <translation>Dopasowano do znanych obiektów: {0}, średnie odchylenie {1} m.</translation>
    </message>
    <message>
      <source>{0} may hold a review that cannot be carried over.</source>
      <translation>{0} może zawierać oceny, których nie da się przenieść.</translation>
    </message>
    <message>
      <source>{0} must be at least {1}, not {2}.</source>
      <translation>{0} musi wynosić co najmniej {1}, a nie {2}.</translation>
    </message>
    <message>
      <source>{0} must be at most {1}, not {2}.</source>
      <translation>{0} może wynosić najwyżej {1}, a nie {2}.</translation>
    </message>
    <message>
      <source>{0} names no CRS, and its coordinates are not degrees.</source>
      <translation>{0} nie podaje układu współrzędnych, a jego współrzędne nie są stopniami.</translation>
    </message>
    <message>
      <source>{0} names, such as {1}, are changed to fit a plotter.</source>
      <translation>Nazwy ({0}), np. {1}, zmieniono, by pasowały do plotera.</translation>
    </message>
    <message>
      <source>{0} needs at least one seed, one value of each setting, and real = "FOLDER" under [data].</source>
      <translation>{0} wymaga co najmniej jednego ziarna, jednej wartości każdego ustawienia oraz real = "FOLDER" w sekcji [data].</translation>
    </message>
    <message>
      <source>{0} of the true centres lie inside pos_err_m.</source>
      <translation>{0} prawdziwych środków leży w promieniu pos_err_m.</translation>
    </message>
    <message>
      <source>{0} of {1} inputs were NOT searched:</source>
      <translation>NIE przeszukano {0} z {1} plików wejściowych:</translation>
    </message>
    <message>
      <source>{0} pixels</source>
      <translation>{0} pikseli</translation>
    </message>
    <message>
      <source>{0} rows have no confidence and are left out.</source>
      <translation>Pominięto wiersze bez pewności: {0}.</translation>
    </message>
    <message>
      <source>{0} takes {1} numbers.</source>
      <translation>Liczba wartości w {0} to {1}.</translation>
    </message>
    <message>
      <source>{0} takes {1}, not {2}.</source>
      <translation>{0} przyjmuje {1}, a nie {2}.</translation>
    </message>
    <message>
      <source>{0} tiles</source>
      <translation>{0} kafli</translation>
    </message>
    <message>
      <source>{0} times its size</source>
      <translation>w powiększeniu {0}</translation>
    </message>
    <message>
      <source>{0} true objects lie outside the area that was searched, and are not misses.</source>
      <translation>Obiekty wzorcowe poza przeszukanym obszarem ({0}) nie liczą się jako pominięte.</translation>
    </message>
    <message>
      <source>{0} was not trained by Bathyscope, so it cannot be trained further.</source>
      <translation>{0} nie został wyuczony przez Bathyscope, więc nie można go douczyć.</translation>
    </message>
    <message>
      <source>{0} was written by a newer Bathyscope.</source>
      <translation>{0} zapisano nowszą wersją Bathyscope.</translation>
    </message>
    <message>
      <source>{0} waypoints ({1}) and {2} lines ({3}).</source>
      <translation>Punkty trasy: {0} ({1}); profile: {2} ({3}).</translation>
    </message>
    <message>
      <source>{0} {1} images, {2} objects</source>
      <translation>obrazy: {0} ({1}), obiekty: {2}</translation>
    </message>
    <message>
      <source>{0} {1} must end in one of {2}.</source>
      <translation>{0} {1} musi kończyć się jednym z: {2}.</translation>
    </message>
    <message>
      <source>{0}, line {1} has more cells than the header.</source>
      <translation>{0}, wiersz {1} ma więcej komórek niż nagłówek.</translation>
    </message>
    <message>
      <source>{0}, line {1}: class {2}, but the dataset names only {3}.</source>
      <translation>{0}, wiersz {1}: klasa {2}, a liczba klas w zbiorze to tylko {3}.</translation>
    </message>
    <message>
      <source>{0}, line {1}: expected a class number and coordinates from 0 to 1, not {2}.</source>
      <translation>{0}, wiersz {1}: oczekiwano numeru klasy i współrzędnych od 0 do 1, a nie {2}.</translation>
    </message>
    <message>
      <source>{0}, line {1}: the geometry is not valid WKT.</source>
      <translation>{0}, wiersz {1}: geometria nie jest poprawnym WKT.</translation>
    </message>
    <message>
      <source>{0}, line {1}: the image or part of the box is missing.</source>
      <translation>{0}, wiersz {1}: brak obrazu albo części ramki.</translation>
    </message>
    <message>
      <source>{0}, line {1}: {2} is {3}, and {4}.</source>
      <translation>{0}, wiersz {1}: {2} ma wartość {3}, a {4}.</translation>
    </message>
    <message>
      <source>{0}: the field {1} must hold numbers.</source>
      <translation>{0}: pole {1} musi zawierać liczby.</translation>
    </message>
    <message>
      <source>{0}: the towfish is placed {1} m astern of the recorded position.</source>
      <translation>{0}: rybę sonaru umieszczono {1} m za zapisaną pozycją.</translation>
    </message>
    <message>
      <source>{0}: {1} and {2} disagree.</source>
      <translation>{0}: kolumny {1} i {2} są sprzeczne.</translation>
    </message>
    <message>
      <source>{0}: {1} of {2} rows have no position and are left out.</source>
      <translation>{0}: pominięto {1} z {2} wierszy, bo nie mają pozycji.</translation>
    </message>
    <message>
      <source>{label}: more</source>
      <translation>{label}: więcej</translation>
    </message>
    <message>
      <source>{label}: or a folder</source>
      <translation>{label}: albo folder</translation>
    </message>
    <message>
      <source>{layer} has no pixel size of its own. Give one under Advanced.</source>
      <translation>Warstwa {layer} nie ma własnego rozmiaru piksela. Podaj go w parametrach zaawansowanych.</translation>
    </message>
    <message>
      <source>{parameter} is missing or is not valid.</source>
      <translation>Brak parametru {parameter} lub jest on nieprawidłowy.</translation>
    </message>
    <message>
      <source>{share:.1%} of {layer} did not load or is empty. That part is NOT searched, and is left out of the coverage.</source>
      <translation>{share:.1%} warstwy {layer} nie wczytało się lub jest puste. Ta część NIE została przeszukana i nie wchodzi do przeszukanego obszaru.</translation>
    </message>
    <message>
      <source>{shown} of {total} shown: {counts}</source>
      <translation>Widać {shown} z {total}: {counts}</translation>
    </message>
  </context>
</TS>