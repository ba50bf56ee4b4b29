<?xml version='1.0' encoding='utf-8'?>
<TS version="2.1" language="pl">
  <extra-note>Model-made translation. No speaker of Polish has reviewed it.</extra-note>
  <context>
    <name>Bathyscope</name>
    <message>
      <source>A .lnw stores none, so it must be that of the HYPACK project.</source>
      <translation>Plik .lnw go nie zapisuje, więc musi to być układ projektu HYPACK.</translation>
    </message>
    <message>
      <source>A PNG with transparency, or a built-in one: disc or hull.</source>
      <translation>Plik PNG z przezroczystością albo obraz wbudowany: disc lub hull.</translation>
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
      <source>A label of which less is in view is ignored there.</source>
      <translation>Etykieta widoczna w mniejszej części jest tam pomijana.</translation>
    </message>
    <message>
      <source>A mix of opacity, blur, ripple and water colour; or 80% opaque (a), on a sandy patch (b), blurred (c).</source>
      <translation>Mieszanka krycia, rozmycia, falowania i barwy wody; albo krycie 80% (a), na łasze piasku (b), z rozmyciem (c).</translation>
    </message>
    <message>
      <source>A model to run on the imagery or the labelled images.</source>
      <translation>Model do uruchomienia na zobrazowaniu lub oznaczonych obrazach.</translation>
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
      <source>A table of counts by image and class.</source>
      <translation>Tabela liczebności według obrazu i klasy.</translation>
    </message>
    <message>
      <source>A web layer has no end. Give an extent, or a layer of polygons or points.</source>
      <translation>Warstwa sieciowa nie ma granic. Podaj zasięg albo warstwę poligonów lub punktów.</translation>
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
      <source>Allowed for on top of pos_err_m. Default: 0 if detect was given it, and otherwise 10.</source>
      <translation>Doliczana do pos_err_m. Domyślnie 0, jeśli podano ją przy wykrywaniu, w przeciwnym razie 10.</translation>
    </message>
    <message>
      <source>An earlier result or a shipped model, to go on training.</source>
      <translation>Wcześniejszy wynik lub dołączony model, do dalszego uczenia.</translation>
    </message>
    <message>
      <source>Another model or layer of candidates, for a paired comparison.</source>
      <translation>Inny model lub warstwa kandydatów, do porównania w parach.</translation>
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
      <source>Candidates from different inputs within this distance are one object; 0 keeps them apart. Default: the candidate's length plus the accuracy of the imagery.</source>
      <translation>Kandydaci z różnych źródeł w tej odległości to jeden obiekt; 0 ich nie łączy. Domyślnie: długość kandydata plus dokładność zobrazowania.</translation>
    </message>
    <message>
      <source>Cannot copy {layer} for the engine.</source>
      <translation>Nie można skopiować warstwy {layer} dla silnika.</translation>
    </message>
    <message>
      <source>Cannot write {path}: {cause}</source>
      <translation>Nie można zapisać {path}: {cause}</translation>
    </message>
    <message>
      <source>Check the engine</source>
      <translation>Sprawdź silnik</translation>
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
      <source>Choose grey for sonar in a false-colour palette.</source>
      <translation>Dla sonaru w barwach umownych wybierz grey.</translation>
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
      <source>Corner of the mosaic</source>
      <translation>Narożnik mozaiki</translation>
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
      <source>Detect objects</source>
      <translation>Wykryj obiekty</translation>
    </message>
    <message>
      <source>Detect objects…</source>
      <translation>Wykryj obiekty…</translation>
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
      <source>Explanation of {name}</source>
      <translation>Wyjaśnienie {name}</translation>
    </message>
    <message>
      <source>Extent</source>
      <translation>Zasięg</translation>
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
      <source>Give a layer or a folder, not both.</source>
      <translation>Podaj warstwę albo folder, nie oba naraz.</translation>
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
      <source>Installing {part}: about {size} MB to download.</source>
      <translation>Instalowanie {part}: około {size} MB do pobrania.</translation>
    </message>
    <message>
      <source>Installs the engine's libraries in an environment of their own (about 150 MB to download), and tests them on a real inference. QGIS's own libraries are not touched. It is safe to run again.</source>
      <translation>Instaluje biblioteki silnika w osobnym środowisku (około 150 MB do pobrania) i sprawdza je na prawdziwym wnioskowaniu. Biblioteki QGIS pozostają nietknięte. Można bezpiecznie uruchomić ponownie.</translation>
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
      <source>IoU of a hit</source>
      <translation>IoU trafienia</translation>
    </message>
    <message>
      <source>It travels with the model. Default: none.</source>
      <translation>Jest zapisywane razem z modelem. Domyślnie: brak.</translation>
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
      <source>Its longer side. Default: 1.1 for disc and 20 for hull.</source>
      <translation>Dłuższy bok. Domyślnie: 1,1 dla disc i 20 dla hull.</translation>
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
      <source>Known objects</source>
      <translation>Znane obiekty</translation>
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
      <source>Labels</source>
      <translation>Etykiety</translation>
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
      <source>Leave out those matched to a known object.</source>
      <translation>Pomiń dopasowanych do znanego obiektu.</translation>
    </message>
    <message>
      <source>Leave them out with a warning, or take them as known to be empty.</source>
      <translation>Pomiń je z ostrzeżeniem albo uznaj za puste.</translation>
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
      <source>Loose labels</source>
      <translation>Luźne etykiety</translation>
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
      <source>More give a steadier map.</source>
      <translation>Większa liczba daje stabilniejszą mapę.</translation>
    </message>
    <message>
      <source>More labelled images to train on.</source>
      <translation>Dodatkowe oznaczone obrazy do uczenia.</translation>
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
      <source>Names</source>
      <translation>Nazwy</translation>
    </message>
    <message>
      <source>Names for the model's classes, in order, with commas between.</source>
      <translation>Nazwy klas modelu, po kolei, rozdzielone przecinkami.</translation>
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
      <source>Note (N)</source>
      <translation>Notatka (N)</translation>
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
      <source>Passes</source>
      <translation>Przejścia</translation>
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
      <source>Project</source>
      <translation>Projekt</translation>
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
      <source>Scores a model on labelled images at five levels of degradation, and counts its false alarms on empty imagery.</source>
      <translation>Ocenia model na oznaczonych obrazach przy pięciu poziomach degradacji i liczy jego fałszywe alarmy na pustym zobrazowaniu.</translation>
    </message>
    <message>
      <source>Search</source>
      <translation>Szukanie</translation>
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
      <source>Set up</source>
      <translation>Konfiguracja</translation>
    </message>
    <message>
      <source>Set up the engine</source>
      <translation>Zainstaluj silnik</translation>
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
      <source>Statuses</source>
      <translation>Statusy</translation>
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
      <source>The ONNX file to write.</source>
      <translation>Plik ONNX do zapisania.</translation>
    </message>
    <message>
      <source>The bands that the model gets, in its order, as in 3,2,1.</source>
      <translation>Kanały podawane modelowi, w jego kolejności, na przykład 3,2,1.</translation>
    </message>
    <message>
      <source>The candidates to explain, with commas between. Default: the most confident.</source>
      <translation>Kandydaci do wyjaśnienia, rozdzieleni przecinkami. Domyślnie: najpewniejsi.</translation>
    </message>
    <message>
      <source>The decision was NOT saved: the file is read-only, locked or full.</source>
      <translation>Decyzja NIE została zapisana: plik jest tylko do odczytu, zablokowany lub brak miejsca.</translation>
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
      <source>The kind of bottom.</source>
      <translation>Rodzaj dna.</translation>
    </message>
    <message>
      <source>The layer has unsaved edits. Save or discard them first.</source>
      <translation>Warstwa ma niezapisane zmiany. Najpierw je zapisz lub odrzuć.</translation>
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
      <source>The name of a shipped model, or an ONNX file.</source>
      <translation>Nazwa dołączonego modelu albo plik ONNX.</translation>
    </message>
    <message>
      <source>The operating point; mAP and the sweep use every candidate. Default: the model's, or all of a layer.</source>
      <translation>Punkt pracy; mAP i przegląd progów używają wszystkich kandydatów. Domyślnie: próg modelu albo cała warstwa.</translation>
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
      <source>The values to try, with seeds and folds.</source>
      <translation>Wartości do sprawdzenia, z ziarnami i podziałami.</translation>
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
      <source>Training too</source>
      <translation>Także uczenie</translation>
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
      <source>Undo</source>
      <translation>Cofnij</translation>
    </message>
    <message>
      <source>Unsure</source>
      <translation>Niepewny</translation>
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
      <source>Water area</source>
      <translation>Obszar wody</translation>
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
      <source>compact (the default), csc-yolo, deformable-detr, faster-rcnn, or an Ultralytics detector, as in yolo11n.</source>
      <translation>compact (domyślna), csc-yolo, deformable-detr, faster-rcnn albo detektor Ultralytics, na przykład yolo11n.</translation>
    </message>
    <message>
      <source>confirmed</source>
      <translation>potwierdzony</translation>
    </message>
    <message>
      <source>hub, none, or a folder or file.</source>
      <translation>hub, none albo folder lub plik.</translation>
    </message>
    <message>
      <source>new</source>
      <translation>nowy</translation>
    </message>
    <message>
      <source>rejected</source>
      <translation>odrzucony</translation>
    </message>
    <message>
      <source>unsure</source>
      <translation>niepewny</translation>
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