<?xml version='1.0' encoding='utf-8'?>
<TS version="2.1" language="tr" sourcelanguage="en">
  <extra-note>Model-translated from the English source. No native speaker has reviewed it.</extra-note>
  <context>
    <name>fckmeans</name>
    <message>
      <source>All distances are straight lines, not routes along roads.</source>
      <translation>Tüm mesafeler kuş uçuşudur; yol güzergâhı değildir.</translation>
    </message>
    <message>
      <source>This needs {title}, which QGIS's Python does not have. Install it and restart QGIS. On Windows, pick python3-{package} in the OSGeo4W installer. On Debian or Ubuntu, run “sudo apt install python3-{package}”. With conda, run “conda install {package}”. Elsewhere, run “-m pip install {package}” with QGIS's Python.</source>
      <translation>Bu işlem için {title} gerekiyor, ancak QGIS'in Python'unda kurulu değil. Kurun ve QGIS'i yeniden başlatın. Windows'ta OSGeo4W kurucusunda python3-{package} paketini seçin. Debian veya Ubuntu'da “sudo apt install python3-{package}” komutunu çalıştırın. conda ile “conda install {package}” komutunu çalıştırın. Diğer sistemlerde QGIS'in Python'u ile “-m pip install {package}” çalıştırın.</translation>
    </message>
    <message>
      <source>cluster,k-means,kmeans,fixed centers,facility,facilities,depot,warehouse,store,location,allocation,site selection,center of gravity,service area,catchment</source>
      <translation>küme,kümeleme,k-ortalamalar,k-means,kmeans,sabit merkezler,tesis,depo,ambar,mağaza,konum,atama,yer seçimi,ağırlık merkezi,hizmet alanı,etki alanı,facility,depot</translation>
    </message>
    <message>
      <source>Compare methods</source>
      <translation>Yöntemleri karşılaştır</translation>
    </message>
    <message>
      <source>Repeats the FC-Kmeans paper's experiment on your own layers.</source>
      <translation>FC-Kmeans makalesindeki deneyi kendi katmanlarınızda yineler.</translation>
    </message>
    <message>
      <source>For each number of new centers it runs K-means, K-means++, FC-Kmeans and FC-Kmeans 2 as published, and the default search, with many seeds. The first two move every center, so they show what keeping your facilities costs.</source>
      <translation>Her yeni merkez sayısı için K-means, K-means++, FC-Kmeans ve FC-Kmeans 2'yi yayımlandıkları biçimde, ayrıca varsayılan aramayı birçok tohumla çalıştırır. İlk ikisi bütün merkezleri taşır; böylece tesislerinizi yerinde tutmanın bedelini gösterir.</translation>
    </message>
    <message>
      <source>This is for judging the methods. To place centers, use “FC-Kmeans”.</source>
      <translation>Bu araç yöntemleri değerlendirmek içindir. Merkez yerleştirmek için “FC-Kmeans” kullanın.</translation>
    </message>
    <message>
      <source>Numbers of new centers</source>
      <translation>Yeni merkez sayıları</translation>
    </message>
    <message>
      <source>“{text}” is not a list of numbers of new centers (NEW_COUNTS). Give whole numbers from 1 to {most} with commas between them, such as 1,2,4,7.</source>
      <translation>“{text}” bir yeni merkez sayıları listesi (NEW_COUNTS) değil. 1 ile {most} arasında, virgülle ayrılmış tam sayılar verin; örneğin 1,2,4,7.</translation>
    </message>
    <message>
      <source>Whole numbers with commas between them, such as 1,2,4,7.</source>
      <translation>Virgülle ayrılmış tam sayılar; örneğin 1,2,4,7.</translation>
    </message>
    <message>
      <source>Runs of each method</source>
      <translation>Her yöntemin çalıştırma sayısı</translation>
    </message>
    <message>
      <source>Each run takes the next seed. More runs give steadier means.</source>
      <translation>Her çalıştırma bir sonraki tohumu kullanır. Çalıştırma sayısı arttıkça ortalamalar kararlılaşır.</translation>
    </message>
    <message>
      <source>Comparison</source>
      <translation>Karşılaştırma</translation>
    </message>
    <message>
      <source>A row for each method and number, with means and standard deviations.</source>
      <translation>Her yöntem ve sayı için, ortalamaları ve standart sapmaları içeren bir satır.</translation>
    </message>
    <message>
      <source>Finds where new centers should go when the existing ones cannot move.</source>
      <translation>Mevcut merkezler taşınamıyorken yeni merkezlerin nereye kurulacağını bulur.</translation>
    </message>
    <message>
      <source>Give it the demand, your facilities and how many to add. Each demand feature is served by its nearest center, and the new ones are placed to make the sum of squared distances smallest, so long trips count most.</source>
      <translation>Talebi, tesislerinizi ve kaç merkez ekleneceğini verin. Her talep objesine en yakın merkez hizmet verir. Yeni merkezler, mesafelerin kareleri toplamını en küçük yapacak biçimde yerleştirilir; bu yüzden en çok uzun yolculuklar etkili olur.</translation>
    </message>
    <message>
      <source>Unsure of the number? Use “How many new centers?”. For the least total travel, a list of allowed sites or a capacity, use “Locate facilities”.</source>
      <translation>Sayıdan emin değilseniz “Kaç yeni merkez?” aracını kullanın. En az toplam yol, izin verilen yerler listesi veya kapasite için “Tesis yeri seç” aracını kullanın.</translation>
    </message>
    <message>
      <source>This variant starts from the existing facilities, where FC-Kmeans first clusters without them. With the search on, both nearly always give the same answer.</source>
      <translation>Bu çeşit mevcut tesislerden başlar; FC-Kmeans ise önce onlar olmadan kümeler. Arama açıkken ikisi de hemen her zaman aynı sonucu verir.</translation>
    </message>
    <message>
      <source>How many new centers?</source>
      <translation>Kaç yeni merkez?</translation>
    </message>
    <message>
      <source>Shows what each further center gains, and suggests a number.</source>
      <translation>Eklenen her merkezin ne kazandırdığını gösterir ve bir sayı önerir.</translation>
    </message>
    <message>
      <source>With a service distance, it suggests the first number that brings the target share of demand within that distance. Without one, it suggests the knee of the curve, after which another center saves little.</source>
      <translation>Hizmet mesafesi verilirse, talebin hedef payını bu mesafenin içine getiren ilk sayıyı önerir. Verilmezse eğrinin dirseğini, yani bir merkez daha eklemenin az kazandırmaya başladığı noktayı önerir.</translation>
    </message>
    <message>
      <source>Then run “FC-Kmeans” or “Locate facilities” with that number to see who is served by which center. In a model, the suggestion can feed them directly.</source>
      <translation>Ardından kime hangi merkezin hizmet verdiğini görmek için bu sayıyla “FC-Kmeans” veya “Tesis yeri seç” aracını çalıştırın. Bir modelde öneri bu araçlara doğrudan bağlanabilir.</translation>
    </message>
    <message>
      <source>Most new centers to try</source>
      <translation>Denenecek en çok yeni merkez</translation>
    </message>
    <message>
      <source>Every number up to this one is solved.</source>
      <translation>Bu sayıya kadar her sayı için çözüm bulunur.</translation>
    </message>
    <message>
      <source>Service distance, in metres</source>
      <translation>Hizmet mesafesi, metre</translation>
    </message>
    <message>
      <source>Demand this close to its center counts as covered. With planar distances it is in the demand layer's units.</source>
      <translation>Merkezine bu kadar yakın olan talep kapsanmış sayılır. Düzlemsel mesafelerde birim, talep katmanının birimidir.</translation>
    </message>
    <message>
      <source>Target share, in percent</source>
      <translation>Hedef pay, yüzde</translation>
    </message>
    <message>
      <source>How much of the demand should be within the service distance.</source>
      <translation>Talebin ne kadarının hizmet mesafesi içinde olması gerektiği.</translation>
    </message>
    <message>
      <source>Gain by number of centers</source>
      <translation>Merkez sayısına göre kazanç</translation>
    </message>
    <message>
      <source>A row for each number of new centers, with its distances and coverage.</source>
      <translation>Her yeni merkez sayısı için, mesafeleri ve kapsamayı içeren bir satır.</translation>
    </message>
    <message>
      <source>New centers by number</source>
      <translation>Sayıya göre yeni merkezler</translation>
    </message>
    <message>
      <source>The new centers of every number tried. The field NEW_COUNT tells them apart.</source>
      <translation>Denenen her sayının yeni merkezleri. NEW_COUNT alanıyla birbirinden ayrılırlar.</translation>
    </message>
    <message>
      <source>Suggested number of new centers</source>
      <translation>Önerilen yeni merkez sayısı</translation>
    </message>
    <message>
      <source>elbow,knee,coverage,number of clusters</source>
      <translation>dirsek,kapsama,küme sayısı</translation>
    </message>
    <message>
      <source>K-means</source>
      <translation>K-ortalamalar</translation>
    </message>
    <message>
      <source>Finds where centers should go when there are none yet.</source>
      <translation>Henüz hiç merkez yokken merkezlerin nereye kurulacağını bulur.</translation>
    </message>
    <message>
      <source>Groups the demand around the given number of centers, placed to make the sum of squared distances smallest. To keep existing facilities, use “FC-Kmeans”.</source>
      <translation>Talebi verilen sayıda merkez çevresinde gruplar; merkezler, mesafelerin kareleri toplamını en küçük yapacak biçimde yerleştirilir. Mevcut tesisleri korumak için “FC-Kmeans” kullanın.</translation>
    </message>
    <message>
      <source>Number of centers</source>
      <translation>Merkez sayısı</translation>
    </message>
    <message>
      <source>How many centers to place.</source>
      <translation>Kaç merkez yerleştirileceği.</translation>
    </message>
    <message>
      <source>Start</source>
      <translation>Başlangıç</translation>
    </message>
    <message>
      <source>How the first centers are drawn. It matters mainly when the search is off.</source>
      <translation>İlk merkezlerin nasıl seçileceği. Daha çok arama kapalıyken önemlidir.</translation>
    </message>
    <message>
      <source>K-means++</source>
      <translation>K-ortalamalar++</translation>
    </message>
    <message>
      <source>Random</source>
      <translation>Rastgele</translation>
    </message>
    <message>
      <source>Locate facilities</source>
      <translation>Tesis yeri seç</translation>
    </message>
    <message>
      <source>Places new facilities for the least travel, on allowed sites, within capacity.</source>
      <translation>Yeni tesisleri en az yol için, izin verilen yerlere ve kapasiteyi aşmadan yerleştirir.</translation>
    </message>
    <message>
      <source>Existing facilities stay where they are. Candidate sites and capacity are both optional. With sites and no capacity, the log says how far from the best possible choice the answer can be at most.</source>
      <translation>Mevcut tesisler yerinde kalır. Aday yerler ve kapasite isteğe bağlıdır. Aday yerler verilip kapasite verilmezse günlük, sonucun olabilecek en iyi seçimden en çok ne kadar uzak olabileceğini belirtir.</translation>
    </message>
    <message>
      <source>A capacity is never exceeded and no feature is split, so some demand may pass its nearest center.</source>
      <translation>Kapasite hiçbir zaman aşılmaz ve hiçbir obje bölünmez; bu yüzden talebin bir kısmı en yakın merkezden başkasına gidebilir.</translation>
    </message>
    <message>
      <source>To choose the number first, use “How many new centers?”. For plain clustering around existing facilities, use “FC-Kmeans”.</source>
      <translation>Önce sayıyı belirlemek için “Kaç yeni merkez?” aracını kullanın. Mevcut tesisler çevresinde yalın kümeleme için “FC-Kmeans” kullanın.</translation>
    </message>
    <message>
      <source>Capacity of each center</source>
      <translation>Her merkezin kapasitesi</translation>
    </message>
    <message>
      <source>The most demand, as summed weight, that any center serves, new or existing.</source>
      <translation>Yeni veya mevcut herhangi bir merkezin karşılayacağı en çok talep (ağırlıkların toplamı).</translation>
    </message>
    <message>
      <source>Capacity of existing facilities</source>
      <translation>Mevcut tesislerin kapasitesi</translation>
    </message>
    <message>
      <source>Each facility's own capacity. Where it is NULL, the general capacity applies.</source>
      <translation>Her tesisin kendi kapasitesi. NULL olduğu yerde genel kapasite geçerlidir.</translation>
    </message>
    <message>
      <source>Total distance</source>
      <translation>Toplam mesafe</translation>
    </message>
    <message>
      <source>Total distance before</source>
      <translation>Önceki toplam mesafe</translation>
    </message>
    <message>
      <source>Proven gap to the optimum</source>
      <translation>En iyi çözüme kanıtlanmış uzaklık</translation>
    </message>
    <message>
      <source>p-median,capacity,candidate sites,Weber</source>
      <translation>p-medyan,kapasite,aday yerler,Weber</translation>
    </message>
    <message>
      <source>There are no existing facilities and no new centers, so nothing can serve layer “{layer}”. Ask for at least 1 new center, or give facilities.</source>
      <translation>Ne mevcut tesis ne de yeni merkez var; bu yüzden “{layer}” katmanına hizmet verilemez. En az 1 yeni merkez isteyin veya tesisleri verin.</translation>
    </message>
    <message>
      <source>A capacity needs SciPy 1.10 or later, and QGIS has {version}. Upgrade SciPy.</source>
      <translation>Kapasite için SciPy 1.10 veya üstü gerekir; QGIS'teki sürüm {version}. SciPy'ı yükseltin.</translation>
    </message>
    <message>
      <source>With a capacity the limit is {most} centers, existing and new together, and this run has {count}. Solve one region at a time.</source>
      <translation>Kapasite kullanıldığında sınır, mevcut ve yeni toplam {most} merkezdir; bu çalıştırmada {count} merkez var. Bölgeleri tek tek çözün.</translation>
    </message>
    <message>
      <source>Layer “{layer}” has too few distinct places with demand for {asked} new centers. Ask for at most {most}.</source>
      <translation>“{layer}” katmanında {asked} yeni merkez için yeterince farklı talep konumu yok. En çok {most} isteyin.</translation>
    </message>
    <message>
      <source>Layer “{layer}” has too few sites for {asked} new centers, not counting repeats and those under an existing facility. Ask for at most {most}, or add sites.</source>
      <translation>Yinelenenler ve mevcut bir tesisle çakışanlar sayılmazsa “{layer}” katmanında {asked} yeni merkez için yeterince yer yok. En çok {most} isteyin veya yer ekleyin.</translation>
    </message>
    <message>
      <source>The demand in layer “{layer}” is {demand}, but all centers together hold {capacity}: a shortfall of {shortfall}. Add centers or raise the capacity.</source>
      <translation>“{layer}” katmanındaki talep {demand}, tüm merkezlerin toplam kapasitesi ise {capacity}: {shortfall} açık var. Merkez ekleyin veya kapasiteyi artırın.</translation>
    </message>
    <message>
      <source>Feature {id} of layer “{layer}” weighs {weight}, but no center holds more than {capacity}. Raise the capacity, or split the feature.</source>
      <translation>“{layer}” katmanındaki {id} numaralı objenin ağırlığı {weight}, ancak en büyük merkez kapasitesi {capacity}. Kapasiteyi artırın veya objeyi bölün.</translation>
    </message>
    <message>
      <source>The features of layer “{layer}” cannot fit whole into the centers.</source>
      <translation>“{layer}” katmanının objeleri bölünmeden merkezlere sığamaz.</translation>
    </message>
    <message>
      <source>No way was found to fit the features of layer “{layer}” whole.</source>
      <translation>“{layer}” katmanının objelerini bölmeden sığdırmanın bir yolu bulunamadı.</translation>
    </message>
    <message>
      <source>Raise the capacity a little, add a center, or split the largest features.</source>
      <translation>Kapasiteyi biraz artırın, bir merkez ekleyin veya en büyük objeleri bölün.</translation>
    </message>
    <message>
      <source>Suggested: {centers}, for a mean distance of {mean}.</source>
      <translation>Öneri: {centers}; ortalama mesafe {mean} olur.</translation>
    </message>
    <message>
      <source>Rule: the first number that brings {target} of the demand within {distance}.</source>
      <translation>Kural: {distance} içindeki talep payını {target} düzeyine çıkaran ilk sayı.</translation>
    </message>
    <message>
      <source>No number tried reaches the target. The largest brings {share} within that distance, and is suggested for want of a better one. Try more centers.</source>
      <translation>Denenen sayıların hiçbiri hedefe ulaşmıyor. En büyük sayıyla bu mesafe içindeki pay {share} oluyor ve daha iyisi olmadığından o öneriliyor. Daha çok merkez deneyin.</translation>
    </message>
    <message>
      <source>{before} before, {after} after</source>
      <translation>önce {before}, sonra {after}</translation>
    </message>
    <message>
      <source>Mean distance: {mean}.</source>
      <translation>Ortalama mesafe: {mean}.</translation>
    </message>
    <message>
      <source>Longest distance: {longest}.</source>
      <translation>En uzun mesafe: {longest}.</translation>
    </message>
    <message>
      <source>{name} serves a demand of {demand} ({share}), at {mean} on average.</source>
      <translation>{name}, {demand} birim talebe ({share}) ortalama {mean} uzaklıktan hizmet veriyor.</translation>
    </message>
    <message>
      <source>Rule: the knee of the curve, where the mean distance lies farthest below the straight line from the first number tried to the last.</source>
      <translation>Kural: eğrinin dirseği, yani ortalama mesafenin, denenen ilk sayıdan son sayıya çizilen doğrunun en çok altında kaldığı nokta.</translation>
    </message>
    <message>
      <source>Default search</source>
      <translation>Varsayılan arama</translation>
    </message>
    <message>
      <source>The silhouette is estimated from a sample of {size}.</source>
      <translation>Siluet, {size} noktalık bir örneklemden kestirilmiştir.</translation>
    </message>
    <message>
      <source>New centers not listed here: {count}.</source>
      <translation>Burada listelenmeyen yeni merkez sayısı: {count}.</translation>
    </message>
    <message>
      <source>The existing facilities alone cannot hold the demand, so there is no “before”.</source>
      <translation>Mevcut tesisler tek başına talebi karşılayamıyor; bu yüzden “önce” değerleri yok.</translation>
    </message>
    <message>
      <source>To stay within capacity, some demand goes past its nearest center.</source>
      <translation>Kapasiteyi aşmamak için talebin bir kısmı en yakın merkezden başkasına gidiyor.</translation>
    </message>
    <message>
      <source>The suggested number brings {share} within it.</source>
      <translation>Önerilen sayıyla bu mesafe içindeki pay {share} oluyor.</translation>
    </message>
    <message>
      <source>With {centers} ({ratio} fixed), mean SSE as a share of K-means': {ratios}.</source>
      <translation>{centers} ile (sabit oranı {ratio}) ortalama SSE'nin K-means'inkine oranı: {ratios}.</translation>
    </message>
    <message>
      <source>There is no proof of how close this choice of sites is to the best.</source>
      <translation>Bu yer seçiminin en iyiye ne kadar yakın olduğuna ilişkin bir kanıt yok.</translation>
    </message>
    <message>
      <source>This choice of sites is proven to be the best possible.</source>
      <translation>Bu yer seçiminin olabilecek en iyi seçim olduğu kanıtlanmıştır.</translation>
    </message>
    <message>
      <source>This choice of sites is proven to be within {gap} of the best possible.</source>
      <translation>Bu yer seçiminin, olabilecek en iyi seçimden en çok {gap} uzak olduğu kanıtlanmıştır.</translation>
    </message>
    <message>
      <source>The iteration limit of {limit} stopped the run while centers were still moving. Raise it to let them settle.</source>
      <translation>Merkezler hâlâ hareket ederken çalıştırma, yineleme sınırı ({limit}) nedeniyle durdu. Merkezlerin oturması için sınırı yükseltin.</translation>
    </message>
    <message>
      <source>No facility of “{layer}” is near enough to serve the demand well: {names}. Check the layer's CRS, and that x and y are not swapped.</source>
      <translation>“{layer}” katmanındaki tesislerin hiçbiri talebe iyi hizmet verecek kadar yakın değil: {names}. Katmanın KRS'sini ve x ile y'nin yer değiştirmediğini denetleyin.</translation>
    </message>
    <message>
      <source>Layer “{layer}” has no facilities, so every center is new, as in plain K-means.</source>
      <translation>“{layer}” katmanında tesis yok; bu yüzden yalın K-ortalamalarda olduğu gibi bütün merkezler yenidir.</translation>
    </message>
    <message>
      <source>Layer “{layer}” is in degrees, and planar degrees are not distances. Unless that is meant, set “Measure distance” to on the ground.</source>
      <translation>“{layer}” katmanı derece cinsindendir ve düzlemde ölçülen derece mesafe değildir. Amacınız bu değilse “Mesafe ölçümü” için yeryüzünde seçeneğini kullanın.</translation>
    </message>
    <message>
      <source>A few features of “{layer}” lie far from the rest and dominate the result: {features}. If they are mistakes, such as failed geocodes, filter them out.</source>
      <translation>“{layer}” katmanının birkaç objesi diğerlerinden çok uzakta ve sonucu belirliyor: {features}. Bunlar başarısız adres eşleştirmesi gibi hatalarsa filtreyle çıkarın.</translation>
    </message>
    <message>
      <source>Fewer new centers would do as well. These serve nobody: {names}.</source>
      <translation>Daha az yeni merkez de aynı sonucu verir. Şunlar kimseye hizmet vermiyor: {names}.</translation>
    </message>
    <message>
      <source>The table ends at {count} new centers: there are no more places or sites to use.</source>
      <translation>Tablo {count} yeni merkezde bitiyor: kullanılacak başka konum veya yer yok.</translation>
    </message>
    <message>
      <source>{number}%</source>
      <translation>%{number}</translation>
    </message>
    <message>
      <source>{items} and {count} more</source>
      <translation>{items} ve {count} tane daha</translation>
    </message>
    <message>
      <source>1 new center</source>
      <translation>1 yeni merkez</translation>
    </message>
    <message>
      <source>{count} new centers</source>
      <translation>{count} yeni merkez</translation>
    </message>
    <message>
      <source>A new center lies outside what the CRS of layer “{layer}” can show. Reproject the layer to EPSG:4326.</source>
      <translation>Yeni bir merkez, “{layer}” katmanının KRS'sinin gösterebildiği alanın dışında. Katmanı EPSG:4326'ya dönüştürün.</translation>
    </message>
    <message>
      <source>The centers that you already have. They serve demand and never move.</source>
      <translation>Hâlihazırda sahip olduğunuz merkezler. Talebe hizmet verirler ve hiç taşınmazlar.</translation>
    </message>
    <message>
      <source>Names the facilities in the results. Without it they are Fixed 1, Fixed 2, …</source>
      <translation>Sonuçlarda tesislere ad verir. Seçilmezse adlar Fixed 1, Fixed 2, … olur.</translation>
    </message>
    <message>
      <source>How many centers to add. With 0, demand is only assigned to the existing ones.</source>
      <translation>Kaç merkez ekleneceği. 0 ise talep yalnızca mevcut merkezlere atanır.</translation>
    </message>
    <message>
      <source>Total distance gives the least travel and favours the busiest places. Squared distance, as in FC-Kmeans, accepts more travel to shorten the longest trips.</source>
      <translation>Toplam mesafe en az yolu sağlar ve en yoğun yerleri kayırır. FC-Kmeans'teki gibi mesafenin karesi ise en uzun yolculukları kısaltmak için daha çok yolu göze alır.</translation>
    </message>
    <message>
      <source>After the method's own run, a search moves centers while that lowers the total, so the answer hardly depends on the seed. Thorough searches about nine times as long.</source>
      <translation>Yöntemin kendi çalışmasından sonra bir arama, toplam azaldığı sürece merkezleri taşır; böylece sonuç tohuma pek bağlı olmaz. Kapsamlı arama yaklaşık dokuz kat uzun sürer.</translation>
    </message>
    <message>
      <source>Existing facilities</source>
      <translation>Mevcut tesisler</translation>
    </message>
    <message>
      <source>Facility name</source>
      <translation>Tesis adı</translation>
    </message>
    <message>
      <source>Number of new centers</source>
      <translation>Yeni merkez sayısı</translation>
    </message>
    <message>
      <source>Squared distance</source>
      <translation>Mesafenin karesi</translation>
    </message>
    <message>
      <source>Minimise</source>
      <translation>En aza indir</translation>
    </message>
    <message>
      <source>Standard</source>
      <translation>Standart</translation>
    </message>
    <message>
      <source>Thorough</source>
      <translation>Kapsamlı</translation>
    </message>
    <message>
      <source>None: one run as published</source>
      <translation>Yok: yayımlandığı gibi tek çalıştırma</translation>
    </message>
    <message>
      <source>Demand</source>
      <translation>Talep</translation>
    </message>
    <message>
      <source>Who is to be served: customers, homes, incidents. Lines, polygons and multipoints count at their centroid.</source>
      <translation>Hizmet alacak olanlar: müşteriler, konutlar, olaylar. Çizgiler, poligonlar ve çoklu noktalar ağırlık merkezlerinde sayılır.</translation>
    </message>
    <message>
      <source>Demand weight</source>
      <translation>Talep ağırlığı</translation>
    </message>
    <message>
      <source>How much demand each feature has, such as people or orders. Without it each counts as 1. A feature with 0 or NULL gets a center but pulls on none.</source>
      <translation>Her objenin talep miktarı; örneğin kişi veya sipariş sayısı. Seçilmezse her obje 1 sayılır. Değeri 0 veya NULL olan obje bir merkeze atanır ama hiçbir merkezin yerini etkilemez.</translation>
    </message>
    <message>
      <source>Candidate sites</source>
      <translation>Aday yerler</translation>
    </message>
    <message>
      <source>New centers are chosen among these sites. Without them they may go anywhere.</source>
      <translation>Yeni merkezler bu yerler arasından seçilir. Verilmezse her yere kurulabilirler.</translation>
    </message>
    <message>
      <source>Site name</source>
      <translation>Yer adı</translation>
    </message>
    <message>
      <source>Names the chosen sites in the results. Without it they are New 1, New 2, …</source>
      <translation>Sonuçlarda seçilen yerlere ad verir. Seçilmezse adlar New 1, New 2, … olur.</translation>
    </message>
    <message>
      <source>Search</source>
      <translation>Arama</translation>
    </message>
    <message>
      <source>Measure distance</source>
      <translation>Mesafe ölçümü</translation>
    </message>
    <message>
      <source>On the ground, distances are metres whatever the layers' CRS. Planar takes the demand layer's coordinates as they are, and also works without a CRS.</source>
      <translation>Yeryüzünde ölçülen mesafeler, katmanların KRS'si ne olursa olsun metredir. Düzlemsel ölçüm talep katmanının koordinatlarını olduğu gibi alır ve KRS olmadan da çalışır.</translation>
    </message>
    <message>
      <source>Random seed</source>
      <translation>Rastgele tohum</translation>
    </message>
    <message>
      <source>The same seed and the same data give the same result.</source>
      <translation>Aynı tohum ve aynı veri aynı sonucu verir.</translation>
    </message>
    <message>
      <source>Iteration limit</source>
      <translation>Yineleme sınırı</translation>
    </message>
    <message>
      <source>How often the centers may move before the run stops. The log says if it did.</source>
      <translation>Çalıştırma durmadan önce merkezlerin en çok kaç kez taşınabileceği. Sınıra ulaşılırsa günlükte belirtilir.</translation>
    </message>
    <message>
      <source>On the ground, in metres</source>
      <translation>Yeryüzünde, metre</translation>
    </message>
    <message>
      <source>Planar, in the demand layer's units</source>
      <translation>Düzlemsel, talep katmanının biriminde</translation>
    </message>
    <message>
      <source>Sum of squared distances (SSE)</source>
      <translation>Mesafelerin kareleri toplamı (SSE)</translation>
    </message>
    <message>
      <source>Mean distance</source>
      <translation>Ortalama mesafe</translation>
    </message>
    <message>
      <source>Longest distance</source>
      <translation>En uzun mesafe</translation>
    </message>
    <message>
      <source>SSE before</source>
      <translation>Önceki SSE</translation>
    </message>
    <message>
      <source>Mean distance before</source>
      <translation>Önceki ortalama mesafe</translation>
    </message>
    <message>
      <source>Longest distance before</source>
      <translation>Önceki en uzun mesafe</translation>
    </message>
    <message>
      <source>Davies-Bouldin index</source>
      <translation>Davies-Bouldin indeksi</translation>
    </message>
    <message>
      <source>Silhouette</source>
      <translation>Siluet</translation>
    </message>
    <message>
      <source>Report</source>
      <translation>Rapor</translation>
    </message>
    <message>
      <source>HTML files (*.html)</source>
      <translation>HTML dosyaları (*.html)</translation>
    </message>
    <message>
      <source>One page with the answer, a map and charts. It opens offline.</source>
      <translation>Sonucu, bir haritayı ve grafikleri içeren tek sayfa. Çevrimdışı açılır.</translation>
    </message>
    <message>
      <source>Demand by center</source>
      <translation>Merkezlere göre talep</translation>
    </message>
    <message>
      <source>Every demand feature, with the center that serves it and the distance to it.</source>
      <translation>Her talep objesi; hizmet aldığı merkez ve o merkeze uzaklığıyla.</translation>
    </message>
    <message>
      <source>New centers</source>
      <translation>Yeni merkezler</translation>
    </message>
    <message>
      <source>Where the new centers go and what each serves, the busiest first.</source>
      <translation>Yeni merkezlerin yerleri ve her birinin karşıladığı talep; en yoğunu başta.</translation>
    </message>
    <message>
      <source>All centers</source>
      <translation>Tüm merkezler</translation>
    </message>
    <message>
      <source>Existing and new centers, with what each serves now and served before.</source>
      <translation>Mevcut ve yeni merkezler; her birinin şimdi ve önceden karşıladığı taleple.</translation>
    </message>
    <message>
      <source>Allocation lines</source>
      <translation>Atama çizgileri</translation>
    </message>
    <message>
      <source>A line from each demand point to its center, with distance and weight.</source>
      <translation>Her talep noktasından merkezine, mesafeyi ve ağırlığı taşıyan bir çizgi.</translation>
    </message>
    <message>
      <source>Service areas</source>
      <translation>Hizmet alanları</translation>
    </message>
    <message>
      <source>The area that each center serves, within the demand's surroundings.</source>
      <translation>Her merkezin, talebin çevresiyle sınırlı hizmet alanı.</translation>
    </message>
    <message>
      <source>“{parameter}” ({id}) must be a number from {least} to {most}, not {value}.</source>
      <translation>“{parameter}” ({id}) {least} ile {most} arasında bir sayı olmalı; verilen değer: {value}.</translation>
    </message>
    <message>
      <source>Layer “{layer}” has no features with a location, so there is no demand to serve. Check its filter, its selection and its coordinates.</source>
      <translation>“{layer}” katmanında konumu olan obje yok; yani karşılanacak talep yok. Filtresini, seçimini ve koordinatlarını denetleyin.</translation>
    </message>
    <message>
      <source>Features without a location in “{layer}”: {count}. They are kept, with no center.</source>
      <translation>“{layer}” katmanında konumu olmayan obje sayısı: {count}. Bunlar merkez atanmadan korunur.</translation>
    </message>
    <message>
      <source>Features with a NULL weight in field “{field}”: {count}. They count as 0.</source>
      <translation>“{field}” alanında ağırlığı NULL olan obje sayısı: {count}. Bunlar 0 sayılır.</translation>
    </message>
    <message>
      <source>Field “{field}” of layer “{layer}” is 0 or NULL for every feature, so there is no demand to serve. Choose another weight field, or none.</source>
      <translation>“{layer}” katmanının “{field}” alanı her objede 0 veya NULL; yani karşılanacak talep yok. Başka bir ağırlık alanı seçin veya hiç seçmeyin.</translation>
    </message>
    <message>
      <source>feature {id} at ({x}, {y})</source>
      <translation>({x}, {y}) konumundaki obje {id}</translation>
    </message>
    <message>
      <source>The coordinates of layer “{layer}” look like longitude and latitude, but its CRS is {crs}. Set its real CRS, probably EPSG:4326, with “Assign projection”. If they really are planar, set “Measure distance” to planar.</source>
      <translation>“{layer}” katmanının koordinatları boylam ve enleme benziyor, ancak KRS'si {crs}. “Projeksiyon ata” ile gerçek KRS'sini, büyük olasılıkla EPSG:4326'yı atayın. Gerçekten düzlemselse “Mesafe ölçümü” için düzlemsel seçeneğini kullanın.</translation>
    </message>
    <message>
      <source>Layer “{layer}” has no CRS, so its positions are unknown. Set one with “Assign projection”. If no layer has a CRS, set “Measure distance” to planar instead.</source>
      <translation>“{layer}” katmanının KRS'si yok; bu yüzden konumları bilinmiyor. “Projeksiyon ata” ile bir KRS atayın. Hiçbir katmanın KRS'si yoksa “Mesafe ölçümü” için düzlemsel seçeneğini kullanın.</translation>
    </message>
    <message>
      <source>Layer “{layer}” cannot be transformed from {crs} to {target}. Give all layers the same CRS. If it is not a CRS of the Earth, set “Measure distance” to planar too.</source>
      <translation>“{layer}” katmanı {crs} sisteminden {target} sistemine dönüştürülemiyor. Bütün katmanlarda aynı KRS'yi kullanın. Bu bir Dünya KRS'si değilse ayrıca “Mesafe ölçümü” için düzlemsel seçeneğini kullanın.</translation>
    </message>
    <message>
      <source>Layer “{layer}” has coordinates that are impossible in its CRS, {crs}: {features}. Set its real CRS with “Assign projection”, check that x and y are not swapped, or correct those features.</source>
      <translation>“{layer}” katmanında, KRS'sinde ({crs}) olanaksız koordinatlar var: {features}. “Projeksiyon ata” ile gerçek KRS'sini atayın, x ile y'nin yer değiştirmediğini denetleyin veya bu objeleri düzeltin.</translation>
    </message>
    <message>
      <source>feature {id}</source>
      <translation>obje {id}</translation>
    </message>
    <message>
      <source>Layer “{layer}” has features without a location: {features}. Give them one, or filter them out if they are not meant to count.</source>
      <translation>“{layer}” katmanında konumu olmayan objeler var: {features}. Bunlara konum verin veya sayılmamaları gerekiyorsa filtreyle çıkarın.</translation>
    </message>
    <message>
      <source>Some features of layer “{layer}” lie outside what the demand layer's CRS can show. Check their coordinates, or reproject the demand to EPSG:4326.</source>
      <translation>“{layer}” katmanının bazı objeleri, talep katmanının KRS'sinin gösterebildiği alanın dışında. Koordinatlarını denetleyin veya talebi EPSG:4326'ya dönüştürün.</translation>
    </message>
    <message>
      <source>QGIS cannot read layer “{layer}”. Check its data source; in a text file, check the coordinate fields and any lines above the header.</source>
      <translation>QGIS “{layer}” katmanını okuyamıyor. Veri kaynağını denetleyin; metin dosyasında koordinat alanlarını ve başlık satırının üstündeki satırları denetleyin.</translation>
    </message>
    <message>
      <source>“{layer}” is a table without geometry. Load it as points with Layer &gt; Add Layer &gt; Add Delimited Text Layer, or run “Create points layer from table”. With qgis_process, give it as delimitedtext://file:///path/to/file.csv?xField=lon&amp;yField=lat&amp;crs=EPSG:4326</source>
      <translation>“{layer}” geometrisi olmayan bir tablo. Katman &gt; Katman Ekle &gt; Ayrılmış Metin Katmanı Ekle ile nokta olarak yükleyin veya “Tablodan nokta katmanı oluştur” aracını çalıştırın. qgis_process ile şöyle verin: delimitedtext://file:///path/to/file.csv?xField=lon&amp;yField=lat&amp;crs=EPSG:4326</translation>
    </message>
    <message>
      <source>QGIS leaves out rows of “{layer}” because it cannot read their coordinates. Rows left out: {count}. Correct or delete them, or load the file with the right delimiter and decimal separator. To go on without them, export the layer first.</source>
      <translation>QGIS, koordinatlarını okuyamadığı için “{layer}” dosyasının bazı satırlarını atlıyor. Atlanan satır sayısı: {count}. Bunları düzeltin veya silin ya da dosyayı doğru ayırıcı ve ondalık işaretiyle yükleyin. Onlarsız devam etmek için önce katmanı dışa aktarın.</translation>
    </message>
    <message>
      <source>Layer “{layer}” has no field “{field}”. Choose one of its fields: {fields}.</source>
      <translation>“{layer}” katmanında “{field}” alanı yok. Şu alanlardan birini seçin: {fields}.</translation>
    </message>
    <message>
      <source>Layer “{layer}” has more than {most} features, which is the limit. Filter it, or merge nearby features.</source>
      <translation>“{layer}” katmanındaki obje sayısı {most} sınırını aşıyor. Filtre uygulayın veya yakın objeleri birleştirin.</translation>
    </message>
    <message>
      <source>A capacity field is given, but no existing facilities. Choose their layer too.</source>
      <translation>Kapasite alanı verilmiş, ancak mevcut tesisler verilmemiş. Onların katmanını da seçin.</translation>
    </message>
    <message>
      <source>feature {id} has “{value}”</source>
      <translation>obje {id} için “{value}”</translation>
    </message>
    <message>
      <source>Field “{field}” of layer “{layer}” must hold numbers of 0 or more, written like 12 or 1.5, but {faults}. Correct those values or filter the features out.</source>
      <translation>“{layer}” katmanının “{field}” alanı, 12 veya 1.5 biçiminde yazılmış, 0 veya daha büyük sayılar içermeli; oysa bulunanlar: {faults}. Bu değerleri düzeltin veya objeleri filtreyle çıkarın.</translation>
    </message>
    <message>
      <source>One published run ends {first} (FC-Kmeans) or {second} (FC-Kmeans 2) above the default search's SSE, on average.</source>
      <translation>Yayımlanan yöntemin tek çalıştırması, varsayılan aramanın SSE'sinin ortalama {first} (FC-Kmeans) veya {second} (FC-Kmeans 2) üzerinde kalıyor.</translation>
    </message>
    <message>
      <source>K-means and K-means++ move every center, the existing ones too, so they show what keeping those costs. Whiskers and ± give one standard deviation over the runs.</source>
      <translation>K-means ve K-means++ mevcutlar dahil bütün merkezleri taşır; böylece onları yerinde tutmanın bedelini gösterir. Hata çubukları ve ±, çalıştırmalar arasındaki bir standart sapmayı verir.</translation>
    </message>
    <message>
      <source>Lower is better.</source>
      <translation>Düşük olması daha iyidir.</translation>
    </message>
    <message>
      <source>Higher is better.</source>
      <translation>Yüksek olması daha iyidir.</translation>
    </message>
    <message>
      <source>Method</source>
      <translation>Yöntem</translation>
    </message>
    <message>
      <source>Fixed</source>
      <translation>Sabit</translation>
    </message>
    <message>
      <source>Seconds</source>
      <translation>Saniye</translation>
    </message>
    <message>
      <source>The figures</source>
      <translation>Sayılar</translation>
    </message>
    <message>
      <source>What each center gains</source>
      <translation>Her merkezin kazandırdığı</translation>
    </message>
    <message>
      <source>The upright line marks the suggestion.</source>
      <translation>Dikey çizgi öneriyi gösterir.</translation>
    </message>
    <message>
      <source>Demand within {distance}</source>
      <translation>{distance} içindeki talep</translation>
    </message>
    <message>
      <source>Saved by the last one</source>
      <translation>Sonuncunun kazandırdığı</translation>
    </message>
    <message>
      <source>95% of the demand is within</source>
      <translation>Talebin %95'ini kapsayan mesafe</translation>
    </message>
    <message>
      <source>Distance to the center</source>
      <translation>Merkeze uzaklık</translation>
    </message>
    <message>
      <source>Covered</source>
      <translation>Kapsanan</translation>
    </message>
    <message>
      <source>Target</source>
      <translation>Hedef</translation>
    </message>
    <message>
      <source>Share</source>
      <translation>Pay</translation>
    </message>
    <message>
      <source>Demand has the colour of the center that serves it.</source>
      <translation>Talep, hizmet aldığı merkezin rengindedir.</translation>
    </message>
    <message>
      <source>Map</source>
      <translation>Harita</translation>
    </message>
    <message>
      <source>The map shows a sample of {count} points.</source>
      <translation>Harita {count} noktalık bir örneklemi gösterir.</translation>
    </message>
    <message>
      <source>Existing</source>
      <translation>Mevcut</translation>
    </message>
    <message>
      <source>New</source>
      <translation>Yeni</translation>
    </message>
    <message>
      <source>How to repeat this run</source>
      <translation>Bu çalıştırma nasıl yinelenir</translation>
    </message>
    <message>
      <source>Made by {algorithm} ({id}) of the FC-Kmeans plugin {version} for QGIS. All distances are straight lines.</source>
      <translation>QGIS için FC-Kmeans eklentisinin {version} sürümündeki {algorithm} ({id}) ile üretilmiştir. Tüm mesafeler kuş uçuşudur.</translation>
    </message>
    <message>
      <source>Setting</source>
      <translation>Ayar</translation>
    </message>
    <message>
      <source>Id</source>
      <translation>Kimlik</translation>
    </message>
    <message>
      <source>Value</source>
      <translation>Değer</translation>
    </message>
    <message>
      <source>The report could not be written to {path}: {cause}. Check that the disk has room.</source>
      <translation>Rapor {path} konumuna yazılamadı: {cause}. Diskte yer olduğunu denetleyin.</translation>
    </message>
    <message>
      <source>With {centers}, the mean distance goes from {before} to {after}.</source>
      <translation>{centers} ile ortalama mesafe {before} iken {after} oluyor.</translation>
    </message>
    <message>
      <source>Before is with the existing facilities alone.</source>
      <translation>“Önce”, yalnızca mevcut tesislerin olduğu durumdur.</translation>
    </message>
    <message>
      <source>The sooner a curve rises, the closer the demand is to its centers.</source>
      <translation>Eğri ne kadar erken yükselirse talep merkezlerine o kadar yakındır.</translation>
    </message>
    <message>
      <source>After</source>
      <translation>Sonra</translation>
    </message>
    <message>
      <source>With the existing facilities, the mean distance is {after}.</source>
      <translation>Mevcut tesislerle ortalama mesafe {after}.</translation>
    </message>
    <message>
      <source>With {centers}, the mean distance is {after}.</source>
      <translation>{centers} ile ortalama mesafe {after}.</translation>
    </message>
    <message>
      <source>Half of the demand is within</source>
      <translation>Talebin yarısını kapsayan mesafe</translation>
    </message>
    <message>
      <source>Before and after</source>
      <translation>Önce ve sonra</translation>
    </message>
    <message>
      <source>Shown are {shown} of the {count} centers: the new ones first, then the busiest.</source>
      <translation>{count} merkezden {shown} tanesi gösteriliyor: önce yeniler, sonra en yoğun olanlar.</translation>
    </message>
    <message>
      <source>Center</source>
      <translation>Merkez</translation>
    </message>
    <message>
      <source>Each center's load</source>
      <translation>Her merkezin yükü</translation>
    </message>
    <message>
      <source>Spread of distances</source>
      <translation>Mesafelerin dağılımı</translation>
    </message>
    <message>
      <source>Before</source>
      <translation>Önce</translation>
    </message>
    <message>
      <source>Distances</source>
      <translation>Mesafeler</translation>
    </message>
    <message>
      <source>Change</source>
      <translation>Değişim</translation>
    </message>
    <message>
      <source>Demand served</source>
      <translation>Karşılanan talep</translation>
    </message>
    <message>
      <source>Latitude, longitude</source>
      <translation>Enlem, boylam</translation>
    </message>
    <message>
      <source>Demand within it</source>
      <translation>Bu uzaklık içindeki talep</translation>
    </message>
    <message>
      <source>selected features only</source>
      <translation>yalnızca seçili objeler</translation>
    </message>
    <message>
      <source>the first {count} features</source>
      <translation>ilk {count} obje</translation>
    </message>
    <message>
      <source>filter: {filter}</source>
      <translation>filtre: {filter}</translation>
    </message>
    <message>
      <source>Reading the layers…</source>
      <translation>Katmanlar okunuyor…</translation>
    </message>
    <message>
      <source>Placing the centers…</source>
      <translation>Merkezler yerleştiriliyor…</translation>
    </message>
    <message>
      <source>Writing the results…</source>
      <translation>Sonuçlar yazılıyor…</translation>
    </message>
    <message>
      <source>Canceled. Any output is incomplete.</source>
      <translation>İptal edildi. Oluşan çıktılar eksiktir.</translation>
    </message>
    <message>
      <source>The service areas reach beyond what the CRS of layer “{layer}” can show. Reproject the layer to EPSG:4326, or skip that output.</source>
      <translation>Hizmet alanları, “{layer}” katmanının KRS'sinin gösterebildiği alanın dışına taşıyor. Katmanı EPSG:4326'ya dönüştürün veya bu çıktıyı atlayın.</translation>
    </message>
    <message>
      <source>Layer “{layer}” changed during the run, so the output is incomplete. Export the layer to a file and run on that.</source>
      <translation>“{layer}” katmanı çalıştırma sırasında değişti; bu yüzden çıktı eksik. Katmanı bir dosyaya aktarın ve onunla çalıştırın.</translation>
    </message>
    <message>
      <source>The demand has a field {name}, so the new one is {new}.</source>
      <translation>Talep katmanında {name} alanı var; bu yüzden yeni alanın adı {new}.</translation>
    </message>
    <message>
      <source>Output “{output}” cannot be written to {path}. Choose a file in a folder that exists and that you may write to.</source>
      <translation>“{output}” çıktısı {path} konumuna yazılamıyor. Var olan ve yazma izniniz bulunan bir klasörde dosya seçin.</translation>
    </message>
    <message>
      <source>Output “{output}” would overwrite the data of input layer “{layer}”. Choose another file, or a new table in the same GeoPackage.</source>
      <translation>“{output}” çıktısı, “{layer}” girdi katmanının verisinin üzerine yazardı. Başka bir dosya veya aynı GeoPackage içinde yeni bir tablo seçin.</translation>
    </message>
    <message>
      <source>Outputs “{first}” and “{second}” go to the same place, so one would overwrite the other. Give each its own file or table.</source>
      <translation>“{first}” ve “{second}” çıktıları aynı yere gidiyor; biri ötekinin üzerine yazardı. Her birine ayrı bir dosya veya tablo verin.</translation>
    </message>
    <message>
      <source>it holds {stored} of {written} rows</source>
      <translation>{written} satırdan {stored} tanesini içeriyor</translation>
    </message>
    <message>
      <source>Output “{output}” could not be written in full: {cause}. Check that the disk has room and that the format can hold the data.</source>
      <translation>“{output}” çıktısı tam olarak yazılamadı: {cause}. Diskte yer olduğunu ve biçimin bu veriyi tutabildiğini denetleyin.</translation>
    </message>
    <message>
      <source>en_US</source>
      <translation>tr_TR</translation>
    </message>
  </context>
</TS>