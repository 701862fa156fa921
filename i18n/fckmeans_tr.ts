<?xml version='1.0' encoding='utf-8'?>
<TS version="2.1" language="tr" sourcelanguage="en">
  <extra-note>Model-translated from the English source. No native speaker has reviewed it.</extra-note>
  <context>
    <name>fckmeans</name>
    <message>
      <source>the {trip} gets {length} shorter</source>
      <translation>{trip} {length} kısalır</translation>
    </message>
    <message>
      <source>GAIN is what the new center adds to the aim, in units of demand.</source>
      <translation>GAIN, yeni merkezin amaca talep birimi cinsinden kattığı miktardır.</translation>
    </message>
    <message>
      <source>a {measure} of {length}</source>
      <translation>{measure} {length}</translation>
    </message>
    <message>
      <source>the {trip} stays the same</source>
      <translation>{trip} aynı kalır</translation>
    </message>
    <message>
      <source>the {trip} gets {length} longer</source>
      <translation>{trip} {length} uzar</translation>
    </message>
    <message>
      <source>Closing it makes the {trip} {length} longer.</source>
      <translation>Kapanınca {trip} {length} uzar.</translation>
    </message>
    <message>
      <source>For those who are served either way, closing it makes the {trip} {length} longer.</source>
      <translation>Kapanınca, her iki durumda da hizmet alanlar için {trip} {length} uzar.</translation>
    </message>
    <message>
      <source>mean trip</source>
      <translation>ortalama yolculuk</translation>
    </message>
    <message>
      <source>Most demand covered</source>
      <translation>En çok talebi kapsa</translation>
    </message>
    <message>
      <source>“Most demand covered” brings as much demand as possible within the service distance.</source>
      <translation>“En çok talebi kapsa”, olabildiğince çok talebi hizmet mesafesinin içine alır.</translation>
    </message>
    <message>
      <source>{demand} more are covered</source>
      <translation>kapsanan talep {demand} artar</translation>
    </message>
    <message>
      <source>Closing it lowers the covered demand by {demand}.</source>
      <translation>Kapanması, kapsanan talebi {demand} birim azaltır.</translation>
    </message>
    <message>
      <source>The plan is scored by the demand that is covered, plus {worth} times the demand that has a second center in reach.</source>
      <translation>Planın puanı, kapsanan talep ile erişiminde ikinci bir merkez olan talebin {worth} katının toplamıdır.</translation>
    </message>
    <message>
      <source>the score rises by {amount}</source>
      <translation>puan {amount} artar</translation>
    </message>
    <message>
      <source>Closing it lowers the score by {amount}.</source>
      <translation>Kapatılması puanı {amount} düşürür.</translation>
    </message>
    <message>
      <source>To cover the most demand, give the service distance within which it counts.</source>
      <translation>En çok talebi kapsamak için, talebin kapsanmış sayılacağı hizmet mesafesini verin.</translation>
    </message>
    <message>
      <source>{demand} fewer are covered</source>
      <translation>kapsanan talep {demand} azalır</translation>
    </message>
    <message>
      <source>the score falls by {amount}</source>
      <translation>puan {amount} düşer</translation>
    </message>
    <message>
      <source>Shortest longest trip</source>
      <translation>En uzun yolculuğu kısalt</translation>
    </message>
    <message>
      <source>“Shortest longest trip” helps those who are farthest from a center.</source>
      <translation>“En uzun yolculuğu kısalt”, bir merkeze en uzak olanları gözetir.</translation>
    </message>
    <message>
      <source>GAIN is how much shorter the longest trip gets ({unit}).</source>
      <translation>GAIN, en uzun yolculuğun ne kadar kısaldığıdır ({unit}).</translation>
    </message>
    <message>
      <source>longest trip</source>
      <translation>en uzun yolculuk</translation>
    </message>
    <message>
      <source>Least squared distance</source>
      <translation>En az mesafe karesi</translation>
    </message>
    <message>
      <source>“Least squared distance”, as in FC-Kmeans, accepts more travel in all to shorten long trips.</source>
      <translation>“En az mesafe karesi”, FC-Kmeans'te olduğu gibi, uzun yolculukları kısaltmak için toplamda daha çok yolculuğu kabul eder.</translation>
    </message>
    <message>
      <source>Shortening long trips comes first.</source>
      <translation>Öncelik uzun yolculukları kısaltmaktadır.</translation>
    </message>
    <message>
      <source>GAIN is the weight × squared trip ({unit}) that is saved.</source>
      <translation>GAIN, tasarruf edilen ağırlık × yolculuğun karesidir ({unit}).</translation>
    </message>
    <message>
      <source>Least total distance</source>
      <translation>En az toplam mesafe</translation>
    </message>
    <message>
      <source>“Least total distance” makes the average trip as short as possible, which favours busy places.</source>
      <translation>“En az toplam mesafe”, ortalama yolculuğu olabildiğince kısaltır; bu da yoğun yerleri öne çıkarır.</translation>
    </message>
    <message>
      <source>GAIN is the weight × trip ({unit}) that is saved.</source>
      <translation>GAIN, tasarruf edilen ağırlık × yolculuktur ({unit}).</translation>
    </message>
    <message>
      <source>Most visits</source>
      <translation>En çok ziyaret</translation>
    </message>
    <message>
      <source>“Most visits” suits libraries, clinics and parks: people come less often the farther away they are, and not at all from beyond the service distance.</source>
      <translation>“En çok ziyaret” kütüphanelere, kliniklere ve parklara uygundur: insanlar uzaklaştıkça daha seyrek gelir, hizmet mesafesinin ötesinden ise hiç gelmez.</translation>
    </message>
    <message>
      <source>Maximize Attendance,attendance,visits,library,park,distance decay</source>
      <translation>katılımı en çoklama,katılım,ziyaret,kütüphane,park,mesafeyle azalma</translation>
    </message>
    <message>
      <source>Visits are estimated from the trips: a unit of demand makes one if it is right at its center, fewer the farther away it is, and none from {distance} on.</source>
      <translation>Ziyaretler yolculuklardan tahmin edilir: bir birim talep, merkezinin hemen yanındaysa bir ziyaret yapar, uzaklaştıkça daha az yapar, {distance} ve ötesinde hiç yapmaz.</translation>
    </message>
    <message>
      <source>Closing it loses {visits}.</source>
      <translation>Kapanması {visits} kaybettirir.</translation>
    </message>
    <message>
      <source>{visits} in all</source>
      <translation>toplam {visits}</translation>
    </message>
    <message>
      <source>1 visit</source>
      <translation>1 ziyaret</translation>
    </message>
    <message>
      <source>{count} visits</source>
      <translation>{count} ziyaret</translation>
    </message>
    <message>
      <source>Visits</source>
      <translation>Ziyaretler</translation>
    </message>
    <message>
      <source>number of visits</source>
      <translation>ziyaret sayısı</translation>
    </message>
    <message>
      <source>The aim “Most visits” needs a service distance above 0: the trip at which nobody comes any more.</source>
      <translation>“En çok ziyaret” amacı için 0'dan büyük bir hizmet mesafesi gerekir: artık kimsenin gelmediği yolculuk uzunluğu.</translation>
    </message>
    <message>
      <source>{visits} lost</source>
      <translation>{visits} kaybedilir</translation>
    </message>
    <message>
      <source>{visits} gained</source>
      <translation>{visits} kazanılır</translation>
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
      <source>“{text}” is not a list of numbers of new centers (NEW_COUNTS). Give whole numbers from 1 to {most} with commas between them, such as 1,2,4,7.</source>
      <translation>“{text}” bir yeni merkez sayıları listesi (NEW_COUNTS) değil. 1 ile {most} arasında, virgülle ayrılmış tam sayılar verin; örneğin 1,2,4,7.</translation>
    </message>
    <message>
      <source>For each number of new centers, it runs five methods many times: K-means, K-means++, FC-Kmeans and FC-Kmeans 2 as published, and this plugin's default search. The first two move the existing facilities too, so they show what you lose by keeping yours in place.</source>
      <translation>Her yeni merkez sayısı için beş yöntemi birçok kez çalıştırır: yayımlandıkları biçimiyle K-ortalamalar, K-ortalamalar++, FC-Kmeans ve FC-Kmeans 2 ile bu eklentinin varsayılan araması. İlk ikisi mevcut tesisleri de taşır; böylece tesislerinizi yerinde tutmakla ne kaybettiğinizi gösterir.</translation>
    </message>
    <message>
      <source>This is for judging the methods. To place centers, use “FC-Kmeans”.</source>
      <translation>Bu araç yöntemleri değerlendirmek içindir. Merkez yerleştirmek için “FC-Kmeans” kullanın.</translation>
    </message>
    <message>
      <source>cluster,k-means,benchmark</source>
      <translation>küme,kümeleme,k-ortalamalar,kıyaslama</translation>
    </message>
    <message>
      <source>Numbers of new centers</source>
      <translation>Yeni merkez sayıları</translation>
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
      <source>Each run starts from another random seed. More runs give more reliable averages.</source>
      <translation>Her çalıştırma başka bir rastgele tohumla başlar. Daha çok çalıştırma, daha güvenilir ortalamalar verir.</translation>
    </message>
    <message>
      <source>Comparison</source>
      <translation>Karşılaştırma</translation>
    </message>
    <message>
      <source>A table with a row for each method and each number of new centers, with means and standard deviations over the runs.</source>
      <translation>Her yöntem ve her yeni merkez sayısı için bir satırı olan, çalıştırmaların ortalamalarını ve standart sapmalarını veren tablo.</translation>
    </message>
    <message>
      <source>Win market share</source>
      <translation>Pazar payı kazan</translation>
    </message>
    <message>
      <source>Places new stores where they win your chain the most from its competitors.</source>
      <translation>Yeni mağazaları, zincirinize rakiplerinden en çok payı kazandıracak yerlere koyar.</translation>
    </message>
    <message>
      <source>Customers divide their spending among all stores, yours and your competitors', and spend more at those that are larger and nearer. This is the Huff model. New stores are placed to raise the share of your whole chain, so what they take from your own stores does not count as a gain.</source>
      <translation>Müşteriler harcamalarını sizin ve rakiplerinizin tüm mağazaları arasında böler; daha büyük ve daha yakın olanlarda daha çok harcar. Bu, Huff modelidir. Yeni mağazalar tüm zincirinizin payını artıracak biçimde yerleştirilir; bu yüzden kendi mağazalarınızdan aldıkları kazanç sayılmaz.</translation>
    </message>
    <message>
      <source>Ask for 0 new stores to see today's trade areas. If you give your stores' sales, under “How customers choose”, the model is first calibrated to them.</source>
      <translation>Bugünkü ticaret alanlarını görmek için 0 yeni mağaza isteyin. “Müşteriler nasıl seçer” altında mağazalarınızın satışlarını verirseniz model önce bunlara göre ayarlanır.</translation>
    </message>
    <message>
      <source>Huff,gravity model,market share,competitor,cannibalization,retail,trade area</source>
      <translation>Huff,çekim modeli,pazar payı,rakip,yamyamlık,perakende,ticaret alanı</translation>
    </message>
    <message>
      <source>Evaluate a plan</source>
      <translation>Bir planı değerlendir</translation>
    </message>
    <message>
      <source>Compares the centers that you propose with today, and with the best plan that has as many new centers.</source>
      <translation>Önerdiğiniz merkezleri bugünle ve aynı sayıda yeni merkezi olan en iyi planla karşılaştırır.</translation>
    </message>
    <message>
      <source>The output layers describe your proposal. The log and the report also show the best plan, and so do the results whose ids end in _BEST. If you give candidate sites, the best plan chooses among those and the proposed ones. Leave out the proposed centers to evaluate today's facilities alone.</source>
      <translation>Çıktı katmanları önerinizi anlatır. Günlük, rapor ve kimliği _BEST ile biten sonuçlar en iyi planı da gösterir. Aday yerler verirseniz en iyi plan bunlar ve önerilenler arasından seçim yapar. Yalnızca bugünkü tesisleri değerlendirmek için önerilen merkezleri boş bırakın.</translation>
    </message>
    <message>
      <source>To have the sites found for you, use “Locate facilities”. To weigh closures, use “Close or move facilities”.</source>
      <translation>Yerlerin sizin için bulunması için “Tesis yeri seç”, kapatmaları tartmak için “Tesisleri kapat ya da taşı” algoritmasını kullanın.</translation>
    </message>
    <message>
      <source>proposal,scenario,what if,score,accessibility,coverage,roads,network,drive time,service area,catchment</source>
      <translation>öneri,senaryo,puan,erişilebilirlik,kapsama,yollar,ağ,sürüş süresi,hizmet alanı,etki alanı</translation>
    </message>
    <message>
      <source>Proposed centers</source>
      <translation>Önerilen merkezler</translation>
    </message>
    <message>
      <source>The new centers that you want to evaluate. They are added to the existing facilities.</source>
      <translation>Değerlendirmek istediğiniz yeni merkezler. Mevcut tesislere eklenirler.</translation>
    </message>
    <message>
      <source>Name of a proposed center</source>
      <translation>Önerilen merkezin adı</translation>
    </message>
    <message>
      <source>The field that names the proposed centers in the results. Without it they are New 1, New 2, …</source>
      <translation>Önerilen merkezleri sonuçlarda adlandıran alan. Verilmezse adları New 1, New 2, … olur.</translation>
    </message>
    <message>
      <source>New centers of the best plan</source>
      <translation>En iyi planın yeni merkezleri</translation>
    </message>
    <message>
      <source>The best places for the same number of new centers as you propose.</source>
      <translation>Önerdiğiniz sayıda yeni merkez için en iyi yerler.</translation>
    </message>
    <message>
      <source>Finds where new centers should go when the existing ones cannot move.</source>
      <translation>Mevcut merkezler taşınamıyorken yeni merkezlerin nereye kurulacağını bulur.</translation>
    </message>
    <message>
      <source>This variant starts from the existing facilities, whereas FC-Kmeans first clusters the demand without them. The two nearly always give the same answer, unless you set the advanced parameter “Search” to none.</source>
      <translation>Bu çeşit mevcut tesislerden başlar; FC-Kmeans ise önce talebi onlarsız kümeler. Gelişmiş “Arama” parametresini “Yok” yapmadığınız sürece ikisi hemen her zaman aynı yanıtı verir.</translation>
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
      <source>cluster,k-means,fixed centers,center of gravity</source>
      <translation>küme,kümeleme,k-ortalamalar,sabit merkezler,ağırlık merkezi</translation>
    </message>
    <message>
      <source>Cluster</source>
      <translation>Kümeleme</translation>
    </message>
    <message>
      <source>facility location,facilities,depot,warehouse,store,site selection</source>
      <translation>tesis yeri,tesisler,depo,ambar,mağaza,yer seçimi</translation>
    </message>
    <message>
      <source>Plan facilities</source>
      <translation>Tesis planlama</translation>
    </message>
    <message>
      <source>backup,second station,fire station,ambulance,emergency</source>
      <translation>yedek,ikinci istasyon,itfaiye istasyonu,ambulans,acil durum</translation>
    </message>
    <message>
      <source>terrain,friction,cost surface,AccessMod</source>
      <translation>arazi,sürtünme,maliyet yüzeyi,AccessMod</translation>
    </message>
    <message>
      <source>Distances here are straight lines. For roads, use “Locate facilities”.</source>
      <translation>Buradaki mesafeler kuş uçuşudur. Yollar için “Tesis yeri seç” algoritmasını kullanın.</translation>
    </message>
    <message>
      <source>This needs {title}, which QGIS's Python does not have. Install it and restart QGIS. On Windows, pick python3-{package} in the OSGeo4W installer. On macOS, install the latest QGIS from qgis.org, which includes it. On Debian or Ubuntu, run “sudo apt install python3-{package}”. With conda, run “conda install {package}”. Elsewhere, run “-m pip install {package}” with QGIS's Python.</source>
      <translation>Bunun için {title} gerekir, ancak QGIS'in Python'unda yok. Kurup QGIS'i yeniden başlatın. Windows'ta OSGeo4W kurucusunda python3-{package} paketini seçin. macOS'te qgis.org'dan, bunu içeren en yeni QGIS'i kurun. Debian ya da Ubuntu'da “sudo apt install python3-{package}” komutunu çalıştırın. Conda ile “conda install {package}” komutunu çalıştırın. Başka yerlerde QGIS'in Python'uyla “-m pip install {package}” komutunu çalıştırın.</translation>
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
      <source>Measuring the trips…</source>
      <translation>Yolculuklar ölçülüyor…</translation>
    </message>
    <message>
      <source>Writing the results…</source>
      <translation>Sonuçlar yazılıyor…</translation>
    </message>
    <message>
      <source>Canceled. No output was changed.</source>
      <translation>İptal edildi. Hiçbir çıktı değişmedi.</translation>
    </message>
    <message>
      <source>GDAL notes about “{layer}”: {message}</source>
      <translation>GDAL'ın “{layer}” için notu: {message}</translation>
    </message>
    <message>
      <source>Map the gain of a new center</source>
      <translation>Yeni bir merkezin kazancını haritala</translation>
    </message>
    <message>
      <source>Shows what one more center would gain at every place, or on each candidate site.</source>
      <translation>Bir merkez daha eklemenin her noktada ya da her aday yerde ne kazandıracağını gösterir.</translation>
    </message>
    <message>
      <source>It tries one new center in each cell of a grid, in addition to the existing facilities, and maps how much the aim improves. Overlay land prices or zoning to see which of the good places are available. Capacity is ignored.</source>
      <translation>Mevcut tesislere ek olarak bir ızgaranın her hücresinde tek bir yeni merkez dener ve amacın ne kadar iyileştiğini haritalar. İyi yerlerden hangilerinin elde edilebileceğini görmek için üzerine arsa fiyatlarını ya da imar durumunu koyun. Kapasite dikkate alınmaz.</translation>
    </message>
    <message>
      <source>To rank a list of sites instead, give them as candidate sites under “Where new centers may go”.</source>
      <translation>Bunun yerine bir yer listesini sıralamak için onları “Yeni merkezlerin konabileceği yerler” altında aday yerler olarak verin.</translation>
    </message>
    <message>
      <source>Two good cells may serve the same people, so their gains do not add up. For several new centers, use “Locate facilities” and its output “Alternatives”.</source>
      <translation>İki iyi hücre aynı kişilere hizmet edebilir, bu yüzden kazançları toplanmaz. Birkaç yeni merkez için “Tesis yeri seç” aracını ve onun “Alternatifler” çıktısını kullanın.</translation>
    </message>
    <message>
      <source>suitability,heat map,white space,gap analysis,potential,rank sites,alternatives</source>
      <translation>uygunluk,ısı haritası,boş pazar,boşluk analizi,potansiyel,yerleri sırala,alternatifler</translation>
    </message>
    <message>
      <source>Gain of a new center</source>
      <translation>Yeni bir merkezin kazancı</translation>
    </message>
    <message>
      <source>The grid cells, or the candidate sites if you give them. GAIN is what a new center there would gain, and OF_BEST is that gain as a share of the best one.</source>
      <translation>Izgara hücreleri ya da verdiyseniz aday yerler. GAIN, oradaki yeni bir merkezin kazandıracağı; OF_BEST ise bu kazancın en iyi kazanca oranıdır.</translation>
    </message>
    <message>
      <source>The allowed and excluded areas leave no ground near the demand.</source>
      <translation>İzin verilen ve dışlanan alanlar talebin yakınında hiç yer bırakmıyor.</translation>
    </message>
    <message>
      <source>Cells of {size} would make a map of {count} cells, and the limit is {most}. Make them {least} or larger, or map a part of the area with an allowed area.</source>
      <translation>{size} boyutunda hücrelerle harita {count} hücre olur; sınır {most}. Hücreleri en az {least} yapın ya da izin verilen bir alanla bölgenin bir kısmını haritalayın.</translation>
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
      <source>It places 1, 2, 3, … new centers and compares the results. If you give a service distance, it suggests the fewest that cover the target share of the demand. Otherwise it suggests stopping when one more center would gain less than a third of the largest gain so far.</source>
      <translation>1, 2, 3, … yeni merkez yerleştirir ve sonuçları karşılaştırır. Hizmet mesafesi verirseniz talebin hedef payını kapsayan en küçük sayıyı önerir. Vermezseniz bir merkezin daha, o ana kadarki en büyük kazancın üçte birinden az kazandıracağı yerde durmayı önerir.</translation>
    </message>
    <message>
      <source>With a capacity and no service distance, it suggests the fewest that have room for everyone. With costs for centers and for travel, it suggests the cheapest number. The log says which rule was used, and whether any number met it.</source>
      <translation>Kapasite varsa ve hizmet mesafesi yoksa herkese yer olan en küçük sayıyı önerir. Merkez ve yolculuk maliyetleri varsa en ucuz sayıyı önerir. Günlük, hangi kuralın kullanıldığını ve herhangi bir sayının onu sağlayıp sağlamadığını söyler.</translation>
    </message>
    <message>
      <source>The outputs “Demand by center” and “All centers” show the plan with the suggested number of new centers.</source>
      <translation>“Merkezlere göre talep” ve “Tüm merkezler” çıktıları, önerilen sayıda yeni merkezi olan planı gösterir.</translation>
    </message>
    <message>
      <source>location-allocation,set covering,coverage,elbow,knee,budget,number of clusters</source>
      <translation>yer seçimi-atama,küme kapsama,kapsama,dirsek,bütçe,küme sayısı</translation>
    </message>
    <message>
      <source>Most new centers to try</source>
      <translation>Denenecek en çok yeni merkez</translation>
    </message>
    <message>
      <source>The centers are placed for every number from 1 up to this one.</source>
      <translation>Merkezler, 1'den bu sayıya kadar her sayı için yerleştirilir.</translation>
    </message>
    <message>
      <source>Target share, in percent</source>
      <translation>Hedef pay, yüzde</translation>
    </message>
    <message>
      <source>How much of the demand should be within the service distance. It is ignored without a service distance, and for the aim “Most visits”.</source>
      <translation>Talebin ne kadarının hizmet mesafesi içinde olması gerektiği. Hizmet mesafesi yoksa ve “En çok ziyaret” amacında dikkate alınmaz.</translation>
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
      <source>cluster,k-means,center of gravity</source>
      <translation>küme,kümeleme,k-ortalamalar,ağırlık merkezi</translation>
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
      <source>How the centers are chosen that K-means starts from. It matters mainly when “Search” is set to none.</source>
      <translation>K-ortalamaların başlangıç merkezlerinin nasıl seçildiği. Daha çok “Arama” “Yok” olduğunda önemlidir.</translation>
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
      <source>Places new facilities for the least travel, the most coverage or the fairest trips.</source>
      <translation>Yeni tesisleri en az yolculuk, en geniş kapsama ya da en adil yolculuklar için yerleştirir.</translation>
    </message>
    <message>
      <source>Give it the demand, any facilities that you already have, and how many to add. Existing facilities stay where they are. New centers may go anywhere, unless you give candidate sites or areas under “Where new centers may go”.</source>
      <translation>Talebi, varsa mevcut tesislerinizi ve kaç tane ekleneceğini verin. Mevcut tesisler yerinde kalır. “Yeni merkezlerin konabileceği yerler” altında aday yerler ya da alanlar vermezseniz yeni merkezler her yere konabilir.</translation>
    </message>
    <message>
      <source>If you give a capacity, no center serves more than that, so some demand may have to go to a center that is not its nearest. A demand point always goes to one center, but a polygon or a line may be divided among several.</source>
      <translation>Kapasite verirseniz hiçbir merkez bundan fazlasına hizmet vermez; bu yüzden talebin bir bölümü en yakını olmayan bir merkeze gitmek zorunda kalabilir. Bir talep noktası her zaman tek bir merkeze gider, ama bir poligon ya da çizgi birkaç merkez arasında bölünebilir.</translation>
    </message>
    <message>
      <source>To choose the number first, use “How many new centers?”. To close existing facilities, use “Close or move facilities”. To assess sites that you have picked yourself, use “Evaluate a plan”. For plain clustering, use “FC-Kmeans”.</source>
      <translation>Önce sayıyı seçmek için “Kaç yeni merkez?”, mevcut tesisleri kapatmak için “Tesisleri kapat ya da taşı”, kendi seçtiğiniz yerleri değerlendirmek için “Bir planı değerlendir”, yalın kümeleme için “FC-Kmeans” kullanın.</translation>
    </message>
    <message>
      <source>location-allocation,p-median,p-center,Weber,maximal coverage,capacity,candidate sites,roads,network,drive time,service area,catchment</source>
      <translation>yer seçimi-atama,p-medyan,p-merkez,en büyük kapsama,kapasite,aday yerler,yollar,ağ,sürüş süresi,hizmet alanı,etki alanı</translation>
    </message>
    <message>
      <source>Travel matrix</source>
      <translation>Yolculuk matrisi</translation>
    </message>
    <message>
      <source>Lists the distance or travel time between the demand and each facility.</source>
      <translation>Talep ile her tesis arasındaki mesafeyi ya da yolculuk süresini listeler.</translation>
    </message>
    <message>
      <source>Trips follow roads or a friction raster if you give one, and are straight lines otherwise. A pair with no route between them is left out of the table.</source>
      <translation>Yolculuklar, verirseniz yolları ya da sürtünme rasterını izler; vermezseniz kuş uçuşudur. Aralarında rota olmayan çiftler tabloya girmez.</translation>
    </message>
    <message>
      <source>You can edit the table and give it to “Locate facilities”, or to another planning algorithm, under “Your own travel matrix”. It must then list both the facilities and the candidate sites, so merge those into one layer first.</source>
      <translation>Tabloyu düzenleyip “Tesis yeri seç” ya da başka bir planlama algoritmasına “Kendi yolculuk matrisiniz” altında verebilirsiniz. O zaman hem tesisleri hem aday yerleri içermesi gerekir; bu yüzden önce bunları tek katmanda birleştirin.</translation>
    </message>
    <message>
      <source>OD matrix,origin,destination,distance matrix,roads,network,drive time</source>
      <translation>başlangıç-varış matrisi,başlangıç,varış,mesafe matrisi,yollar,ağ,sürüş süresi</translation>
    </message>
    <message>
      <source>Rows in the matrix: {count}.</source>
      <translation>Matristeki satır sayısı: {count}.</translation>
    </message>
    <message>
      <source>Demand</source>
      <translation>Talep</translation>
    </message>
    <message>
      <source>Where the trips begin. A polygon or a line counts at its centroid.</source>
      <translation>Yolculukların başladığı yerler. Bir çokgen ya da çizgi ağırlık merkezinde sayılır.</translation>
    </message>
    <message>
      <source>Facilities or sites</source>
      <translation>Tesisler ya da yerler</translation>
    </message>
    <message>
      <source>Where the trips lead.</source>
      <translation>Yolculukların vardığı yerler.</translation>
    </message>
    <message>
      <source>Facility name</source>
      <translation>Tesis adı</translation>
    </message>
    <message>
      <source>The field that identifies each facility in the travel matrix. Without it, QGIS's feature id is used.</source>
      <translation>Her tesisi yolculuk matrisinde tanımlayan alan. Verilmezse QGIS'in obje kimliği kullanılır.</translation>
    </message>
    <message>
      <source>Longest trip to list</source>
      <translation>Listelenecek en uzun yolculuk</translation>
    </message>
    <message>
      <source>Longer trips are left out of the table. It is in metres, or in minutes for the fastest route or over terrain.</source>
      <translation>Daha uzun yolculuklar tabloya girmez. Birimi metredir; en hızlı rotada ya da arazide dakikadır.</translation>
    </message>
    <message>
      <source>Nearest facilities to list</source>
      <translation>Listelenecek en yakın tesis sayısı</translation>
    </message>
    <message>
      <source>How many of its nearest facilities to list for each demand feature. If it is not set, all are listed.</source>
      <translation>Her talep objesi için en yakın kaç tesisin listeleneceği. Ayarlanmazsa hepsi listelenir.</translation>
    </message>
    <message>
      <source>A table with a row for each pair of a demand feature (FROM_ID) and a facility (TO_ID), with the distance or time (COST). The nearest facility comes first.</source>
      <translation>Her talep objesi (FROM_ID) ve tesis (TO_ID) çifti için mesafeyi ya da süreyi (COST) veren bir satırı olan tablo. En yakın tesis önce gelir.</translation>
    </message>
    <message>
      <source>Rule: the last number before one more center gains under a third of the largest gain so far.</source>
      <translation>Kural: bir merkez daha eklemenin o ana kadarki en büyük kazancın üçte birinden az kazandırmasından önceki son sayı.</translation>
    </message>
    <message>
      <source>Suggested: {centers}, for {figure}.</source>
      <translation>Öneri: {centers}; {figure} olur.</translation>
    </message>
    <message>
      <source>No number can be suggested yet: the gains have not fallen off by {centers}, the most that was tried, with {figure}. Try more centers.</source>
      <translation>Henüz bir sayı önerilemiyor: denenen en büyük sayı olan {centers} ile kazançlar hâlâ azalmadı; {figure}. Daha fazla merkez deneyin.</translation>
    </message>
    <message>
      <source>No number of centers can reach the target: with every site open, {share} would be covered. Features that no site covers: {count}, namely {features}.</source>
      <translation>Hiçbir merkez sayısı hedefe ulaşamaz: bütün yerler açık olsa {share} kapsanırdı. Hiçbir yerin kapsamadığı objeler: {count}; bunlar {features}.</translation>
    </message>
    <message>
      <source>{distance} of a center and {backup} of a second one</source>
      <translation>bir merkeze {distance}, ikinci bir merkeze {backup}</translation>
    </message>
    <message>
      <source>Rule: the cheapest number that brings {target} of the demand within {distance}.</source>
      <translation>Kural: talebin {target} kadarını {distance} içine getiren en ucuz sayı.</translation>
    </message>
    <message>
      <source>Rule: the first number that brings {target} of the demand within {distance}.</source>
      <translation>Kural: {distance} içindeki talep payını {target} düzeyine çıkaran ilk sayı.</translation>
    </message>
    <message>
      <source>Rule: the cheapest number that has room for everyone.</source>
      <translation>Kural: herkese yer olan en ucuz sayı.</translation>
    </message>
    <message>
      <source>Rule: the first number that has room for everyone.</source>
      <translation>Kural: herkese yer olan ilk sayı.</translation>
    </message>
    <message>
      <source>Rule: the number at which opening and travel together cost least.</source>
      <translation>Kural: açılış ve yolculuk maliyetleri toplamının en düşük olduğu sayı.</translation>
    </message>
    <message>
      <source>Suggested: {centers}, with {share} of the demand within {distance}.</source>
      <translation>Öneri: {centers}; {distance} içindeki talep payı {share} olur.</translation>
    </message>
    <message>
      <source>Suggested: {centers}. The demand served goes from {before} to {after}.</source>
      <translation>Öneri: {centers}. Karşılanan talep {before} iken {after} oluyor.</translation>
    </message>
    <message>
      <source>No number tried reaches the target of {target} within {distance}. With {centers}, the most that was tried, it is {share}.</source>
      <translation>Denenen hiçbir sayı {distance} içinde {target} hedefine ulaşmıyor. Denenen en büyük sayı olan {centers} ile bu pay {share}.</translation>
    </message>
    <message>
      <source>No number tried has room for everyone. With {centers}, the most that was tried, a demand of {left_out} is left out.</source>
      <translation>Denenen hiçbir sayıda herkese yer yok. Denenen en büyük sayı olan {centers} ile {left_out} talep dışarıda kalıyor.</translation>
    </message>
    <message>
      <source>No number can be suggested yet: the cost is still falling at {centers}, the most that was tried. Try more centers.</source>
      <translation>Henüz bir sayı önerilemiyor: denenen en büyük sayı olan {centers} ile maliyet hâlâ düşüyor. Daha fazla merkez deneyin.</translation>
    </message>
    <message>
      <source>Every site is open, but they lack room. Raise the capacity, or add sites.</source>
      <translation>Bütün yerler açık, ancak kapasiteleri yetmiyor. Kapasiteyi artırın veya yer ekleyin.</translation>
    </message>
    <message>
      <source>Try more centers.</source>
      <translation>Daha çok merkez deneyin.</translation>
    </message>
    <message>
      <source>With {centers}, the cost is {total}: {opening} to open and {travel} in travel.</source>
      <translation>{centers} ile maliyet {total}: açılış için {opening}, yolculuk için {travel}.</translation>
    </message>
    <message>
      <source>The result SUGGESTED_COUNT is only the largest number tried, and not a suggestion.</source>
      <translation>SUGGESTED_COUNT sonucu yalnızca denenen en büyük sayıdır, bir öneri değildir.</translation>
    </message>
    <message>
      <source>A center's gain is what the plan would lose without it. The shares hold if one center moves and all the others stay.</source>
      <translation>Bir merkezin kazancı, o olmasa planın kaybedeceği miktardır. Paylar, bir merkez taşınıp diğerlerinin hepsi yerinde kalırsa geçerlidir.</translation>
    </message>
    <message>
      <source>The next best sites, with the share of its gain that each keeps: {sites}.</source>
      <translation>Sonraki en iyi yerler ve her birinin koruduğu kazanç payı: {sites}.</translation>
    </message>
    <message>
      <source>Where its demand has no other center to compare with, keeping 95% means that the aim's value gets about 5% worse.</source>
      <translation>Talebinin karşılaştırılacak başka bir merkezi yoksa, %95'i korumak amacın değerinin yaklaşık %5 kötüleşmesi demektir.</translation>
    </message>
    <message>
      <source>Its gain includes serving demand that can reach no other center, which would count as a trip of {length}.</source>
      <translation>Kazancı, başka hiçbir merkeze ulaşamayan talebe hizmet etmeyi de içerir; o talep aksi halde {length} uzunluğunda bir yolculuk sayılırdı.</translation>
    </message>
    <message>
      <source>feature {id}</source>
      <translation>obje {id}</translation>
    </message>
    <message>
      <source>No other free site would gain anything in its place.</source>
      <translation>Onun yerine başka hiçbir boş yer kazanç sağlamaz.</translation>
    </message>
    <message>
      <source>Anywhere within about {length} keeps {share} of its gain.</source>
      <translation>Yaklaşık {length} içindeki her yerde kazancının {share} kadarı korunur.</translation>
    </message>
    <message>
      <source>Any allowed place within about {length} keeps {share} of its gain.</source>
      <translation>Yaklaşık {length} içindeki izin verilen her yerde kazancının {share} kadarı korunur.</translation>
    </message>
    <message>
      <source>The plan meets its aim as well without it, so any other place would do.</source>
      <translation>Plan amacına onsuz da aynı ölçüde ulaşıyor, bu yüzden başka herhangi bir yer de olur.</translation>
    </message>
    <message>
      <source>Most places within about {length} keep {share} of its gain, but not all.</source>
      <translation>Yaklaşık {length} içindeki yerlerin hepsinde değil ama çoğunda kazancının {share} kadarı korunur.</translation>
    </message>
    <message>
      <source>Most allowed places within about {length} keep {share} of its gain, but not all.</source>
      <translation>Yaklaşık {length} içindeki izin verilen yerlerin hepsinde değil ama çoğunda kazancının {share} kadarı korunur.</translation>
    </message>
    <message>
      <source>Some places up to {length} away keep that much.</source>
      <translation>{length} uzağa kadar bazı yerlerde de bu kadarı korunur.</translation>
    </message>
    <message>
      <source>A separate area {length} away keeps {share}.</source>
      <translation>{length} uzaktaki ayrı bir alanda {share} korunur.</translation>
    </message>
    <message>
      <source>Its place matters: even a short move can leave less than {share} of its gain.</source>
      <translation>Yeri önemlidir: kısa bir kaydırma bile kazancını {share} altına düşürebilir.</translation>
    </message>
    <message>
      <source>Default search</source>
      <translation>Varsayılan arama</translation>
    </message>
    <message>
      <source>With {centers} ({ratio} fixed), mean SSE as a share of K-means': {ratios}.</source>
      <translation>{centers} ile (sabit oranı {ratio}) ortalama SSE'nin K-means'inkine oranı: {ratios}.</translation>
    </message>
    <message>
      <source>Sites ranked: {count}.</source>
      <translation>Sıralanan yerler: {count}.</translation>
    </message>
    <message>
      <source>Cells on the map: {count}, each {size} wide.</source>
      <translation>Haritadaki hücreler: {count}; her biri {size} genişliğinde.</translation>
    </message>
    <message>
      <source>GAIN is the demand that the chain would win with a new store there.</source>
      <translation>GAIN, zincirin oradaki yeni bir mağazayla kazanacağı taleptir.</translation>
    </message>
    <message>
      <source>Demand that has no center today counts as a trip of {length}. UNSERVED_COST sets that length.</source>
      <translation>Bugün merkezi olmayan talep {length} uzunluğunda bir yolculuk sayılır. Bu uzunluğu UNSERVED_COST belirler.</translation>
    </message>
    <message>
      <source>There are no trips today to compare with, so OF_BEST is the aim's value with a center at the best place, divided by its value with one here.</source>
      <translation>Bugün karşılaştırılacak yolculuk yok; bu yüzden OF_BEST, merkez en iyi yerdeyken amacın değerinin, merkez buradayken olan değerine bölümüdür.</translation>
    </message>
    <message>
      <source>One more center gains nothing at any of these places. The existing facilities may meet the aim already. If not, check the service distance, and try smaller cells or other sites.</source>
      <translation>Bir merkez daha eklemek bu yerlerin hiçbirinde kazanç sağlamıyor. Mevcut tesisler amacı zaten karşılıyor olabilir. Değilse hizmet mesafesini denetleyin, daha küçük hücreler ya da başka yerler deneyin.</translation>
    </message>
    <message>
      <source>The best, with their gains: {sites}.</source>
      <translation>En iyiler ve kazançları: {sites}.</translation>
    </message>
    <message>
      <source>Cells left out, with no open road near or no ground that can be crossed: {count}.</source>
      <translation>Yakınında açık yol ya da geçilebilir arazi olmadığı için dışarıda bırakılan hücreler: {count}.</translation>
    </message>
    <message>
      <source>The best cell gains {gain}, at {position}.</source>
      <translation>En iyi hücre {gain} kazandırır; konumu {position}.</translation>
    </message>
    <message>
      <source>unit of the trips</source>
      <translation>yolculukların birimi</translation>
    </message>
    <message>
      <source>In no zone</source>
      <translation>Hiçbir bölgede değil</translation>
    </message>
    <message>
      <source>In no group</source>
      <translation>Hiçbir grupta değil</translation>
    </message>
    <message>
      <source>“{group}” is worst off: its {measure} is {value}.</source>
      <translation>Durumu en kötü olan “{group}”: {measure} {value}.</translation>
    </message>
    <message>
      <source>“{group}” gains most: its {measure} goes from {before} to {after}.</source>
      <translation>En çok “{group}” kazanıyor: {measure} {before} iken {after} oluyor.</translation>
    </message>
    <message>
      <source>“{group}” loses most: its {measure} goes from {before} to {after}.</source>
      <translation>En çok “{group}” kaybediyor: {measure} {before} iken {after} oluyor.</translation>
    </message>
    <message>
      <source>share without a center</source>
      <translation>merkezi olmayan pay</translation>
    </message>
    <message>
      <source>{measure} of those who are served in each case</source>
      <translation>her durumda hizmet alanlar için {measure}</translation>
    </message>
    <message>
      <source>With {centers}, the {measure} is {after}.</source>
      <translation>{centers} ile {measure} {after}.</translation>
    </message>
    <message>
      <source>The {measure} is {after}.</source>
      <translation>Ayrıca {measure} {after}.</translation>
    </message>
    <message>
      <source>the existing facilities</source>
      <translation>mevcut tesisler</translation>
    </message>
    <message>
      <source>the proposal</source>
      <translation>öneri</translation>
    </message>
    <message>
      <source>A demand of {demand} ({share}) has no center.</source>
      <translation>{demand} birim talebin ({share}) merkezi yok.</translation>
    </message>
    <message>
      <source>With {centers}, the {measure} stays at {after}.</source>
      <translation>{centers} ile {measure} {after} olarak kalıyor.</translation>
    </message>
    <message>
      <source>The {measure} stays at {after}.</source>
      <translation>Ayrıca {measure} {after} olarak kalıyor.</translation>
    </message>
    <message>
      <source>With {centers}, the {measure} goes from {before} to {after}.</source>
      <translation>{centers} ile {measure} {before} iken {after} oluyor.</translation>
    </message>
    <message>
      <source>The {measure} goes from {before} to {after}.</source>
      <translation>Ayrıca {measure} {before} iken {after} oluyor.</translation>
    </message>
    <message>
      <source>The best plan gives {best}.</source>
      <translation>En iyi plan {best} veriyor.</translation>
    </message>
    <message>
      <source>1 closure</source>
      <translation>1 kapatma</translation>
    </message>
    <message>
      <source>{count} closures</source>
      <translation>{count} kapatma</translation>
    </message>
    <message>
      <source> and </source>
      <translation> ve </translation>
    </message>
    <message>
      <source>That is an assumption, and is not fitted to any sales.</source>
      <translation>Bu bir varsayımdır ve hiçbir satış verisine uydurulmamıştır.</translation>
    </message>
    <message>
      <source>Customers spend all at their nearest store. Equally near stores share by size.</source>
      <translation>Müşteriler tüm harcamalarını en yakın mağazada yapar. Eşit yakınlıktaki mağazalar büyüklüklerine göre paylaşır.</translation>
    </message>
    <message>
      <source>The sales of {count} own stores do not tell the decay, since the best fit is no better than size alone. It explains {fit} of how they differ (R²), and size alone {size}.</source>
      <translation>Zincirin {count} mağazasının satışları azalımı belirlemiyor, çünkü en iyi uyum tek başına büyüklükten daha iyi değil. Aralarındaki farkın açıklanan kısmı (R²): {fit}; yalnızca büyüklükle: {size}.</translation>
    </message>
    <message>
      <source>Its margin of error is ±{margin} or more, at 95% confidence, so the sales hardly pin the decay down. See whether the sites change with a gentler and a steeper one.</source>
      <translation>Hata payı, %95 güven düzeyinde ±{margin} veya daha fazla; yani satışlar azalımı pek belirlemiyor. Daha yumuşak ve daha dik bir azalımla yerlerin değişip değişmediğine bakın.</translation>
    </message>
    <message>
      <source>The chain has {after} of the market today.</source>
      <translation>Zincirin bugünkü pazar payı {after}.</translation>
    </message>
    <message>
      <source>1 new store</source>
      <translation>1 yeni mağaza</translation>
    </message>
    <message>
      <source>{count} new stores</source>
      <translation>{count} yeni mağaza</translation>
    </message>
    <message>
      <source>That is fitted to the sales of {count} own stores. It explains {fit} of how they differ (R²), and size alone explains {size}.</source>
      <translation>Bu, zincirin {count} mağazasının satışlarına uydurulmuştur. Aralarındaki farkın açıklanan kısmı (R²): {fit}; yalnızca büyüklükle: {size}.</translation>
    </message>
    <message>
      <source>Customers divide their spending by each store's pull: its size, divided by the trip to the power of {power}. A trip counts as at least {floor}.</source>
      <translation>Müşteriler harcamalarını her mağazanın çekimine göre böler: büyüklüğü bölü yolculuk üzeri {power}. Bir yolculuk en az {floor} sayılır.</translation>
    </message>
    <message>
      <source>Customers divide their spending by each store's pull: its size, halved for every {distance} of the trip.</source>
      <translation>Müşteriler harcamalarını her mağazanın çekimine göre böler: yolculuğun her {distance} kadarında yarıya inen büyüklüğü.</translation>
    </message>
    <message>
      <source>Too few stores of “{layer}” have sales to fit the decay: {count}, and it takes {least}.</source>
      <translation>“{layer}” katmanında azalımı uydurmak için satışı bilinen çok az mağaza var: {count}; en az {least} gerekir.</translation>
    </message>
    <message>
      <source>The sales of {count} own stores fit the steepest decay that was tried ({fit}, as R²), so they do not pin it down. Customers may just go to the nearest store.</source>
      <translation>Zincirin {count} mağazasının satışları denenen en dik azalıma uyuyor (R² olarak {fit}), bu yüzden onu belirlemiyor. Müşteriler yalnızca en yakın mağazaya gidiyor olabilir.</translation>
    </message>
    <message>
      <source>Its margin of error is ±{margin}, at 95% confidence.</source>
      <translation>Hata payı, %95 güven düzeyinde ±{margin}.</translation>
    </message>
    <message>
      <source>{demand} from competitors</source>
      <translation>rakiplerden {demand}</translation>
    </message>
    <message>
      <source>New stores draw a demand of {demand}: {sources}.</source>
      <translation>Yeni mağazalar {demand} kadar talep çeker: {sources}.</translation>
    </message>
    <message>
      <source>{name} draws {demand}: it wins {won}, and takes {taken} from own stores.</source>
      <translation>{name} {demand} çeker: {won} kazanır, {taken} ise zincirin kendi mağazalarından gelir.</translation>
    </message>
    <message>
      <source>New centers not listed here: {count}.</source>
      <translation>Burada listelenmeyen yeni merkez sayısı: {count}.</translation>
    </message>
    <message>
      <source>With {stores}, the chain's market share stays at {after}.</source>
      <translation>{stores} ile zincirin pazar payı {after} olarak kalır.</translation>
    </message>
    <message>
      <source>With {stores}, the chain's market share rises from {before} to {after}.</source>
      <translation>{stores} ile zincirin pazar payı {before} iken {after} olur.</translation>
    </message>
    <message>
      <source>A demand of {demand} ({share}) reaches no store. It counts in the market, as nobody's share.</source>
      <translation>{demand} ({share}) kadar talep hiçbir mağazaya ulaşamıyor. Pazara dahildir, ancak kimsenin payı değildir.</translation>
    </message>
    <message>
      <source>No number tried reaches the target of {target}. The most that was tried is {stores}.</source>
      <translation>Denenen hiçbir sayı {target} hedefine ulaşmıyor. En çok {stores} denendi.</translation>
    </message>
    <message>
      <source>{demand} that reached no store before</source>
      <translation>daha önce hiçbir mağazaya ulaşamayanlardan {demand}</translation>
    </message>
    <message>
      <source>{demand} ({share}) from the chain's own stores</source>
      <translation>zincirin kendi mağazalarından {demand} ({share})</translation>
    </message>
    <message>
      <source>In the unit of its sales, the chain gains about {sales}.</source>
      <translation>Satışlarının birimiyle zincir yaklaşık {sales} kazanır.</translation>
    </message>
    <message>
      <source>Each new store has a size of {size}.</source>
      <translation>Her yeni mağazanın büyüklüğü {size}.</translation>
    </message>
    <message>
      <source>Each new store has the median size of all stores today, {size}.</source>
      <translation>Her yeni mağaza bugünkü tüm mağazaların ortanca büyüklüğündedir: {size}.</translation>
    </message>
    <message>
      <source>That is the fewest that reach the target of {target}.</source>
      <translation>Bu, {target} hedefine ulaşan en küçük sayıdır.</translation>
    </message>
    <message>
      <source>That reaches the target of {target}, so no new store is needed.</source>
      <translation>Bu, {target} hedefine ulaşıyor; yeni mağaza gerekmez.</translation>
    </message>
    <message>
      <source>The competitors of “{layer}” draw only {share} of the demand today. Check the layer's CRS and its sizes, and that it is of the same area.</source>
      <translation>“{layer}” katmanındaki rakipler bugün talebin yalnızca {share} kadarını çekiyor. Katmanın KRS'sini, büyüklüklerini ve aynı bölgeye ait olduğunu denetleyin.</translation>
    </message>
    <message>
      <source>Fewer new stores would do as well. These win nothing: {names}.</source>
      <translation>Daha az yeni mağaza da yeterdi. Şunlar hiçbir şey kazanmıyor: {names}.</translation>
    </message>
    <message>
      <source>The target share is not reached. Allow more new stores (NEW_COUNT), larger ones, or more sites.</source>
      <translation>Hedef paya ulaşılamadı. Daha çok (NEW_COUNT) ya da daha büyük yeni mağazaya izin verin veya yer ekleyin.</translation>
    </message>
    <message>
      <source>The half distance of {distance} is far from the mean trip of {mean}. Check its unit.</source>
      <translation>Yarılanma mesafesi ({distance}) ortalama yolculuktan ({mean}) çok farklı. Birimini denetleyin.</translation>
    </message>
    <message>
      <source>The decay stays as it was given.</source>
      <translation>Azalım verildiği gibi kalır.</translation>
    </message>
    <message>
      <source>The half distance is not used. To use it, choose a pull that halves (DECAY).</source>
      <translation>Yarılanma mesafesi kullanılmıyor. Kullanmak için yarılanan bir çekim seçin (DECAY).</translation>
    </message>
    <message>
      <source>No demand of layer “{layer}” can reach any facility or site. Check the roads or the matrix, and the direction of one-way streets.</source>
      <translation>“{layer}” katmanındaki hiçbir talep bir tesise ya da yere ulaşamıyor. Yolları ya da matrisi ve tek yönlü sokakların yönünü denetleyin.</translation>
    </message>
    <message>
      <source>The allowed and excluded areas leave too few useful places for {asked} new centers: more than {most} would shorten no trip of layer “{layer}”. Ask for fewer, or widen the areas.</source>
      <translation>İzin verilen ve dışlanan alanlar {asked} yeni merkez için yeterince yararlı yer bırakmıyor: {most} taneden fazlası “{layer}” katmanındaki hiçbir yolculuğu kısaltmaz. Daha az merkez isteyin ya da alanları genişletin.</translation>
    </message>
    <message>
      <source>Raise the capacity a little, add a center, or split the largest features.</source>
      <translation>Kapasiteyi biraz artırın, bir merkez ekleyin veya en büyük objeleri bölün.</translation>
    </message>
    <message>
      <source>There are no existing facilities and no new centers, so nothing can serve layer “{layer}”. Ask for at least 1 new center, or give facilities.</source>
      <translation>Ne mevcut tesis ne de yeni merkez var; bu yüzden “{layer}” katmanına hizmet verilemez. En az 1 yeni merkez isteyin veya tesisleri verin.</translation>
    </message>
    <message>
      <source>No demand of layer “{layer}” can reach any facility or site. Check the friction raster for NoData between them, and any barriers.</source>
      <translation>“{layer}” katmanındaki hiçbir talep bir tesise ya da yere ulaşamıyor. Sürtünme rasterında aralarında NoData olup olmadığını ve varsa engelleri denetleyin.</translation>
    </message>
    <message>
      <source>{asked} facilities of layer “{layer}” cannot close: some center must be left, and those that must stay do not count. Close at most {most}.</source>
      <translation>“{layer}” katmanının {asked} tesisi kapanamaz: bir merkez kalmalıdır ve kalması gerekenler sayılmaz. En çok {most} tesis kapatın.</translation>
    </message>
    <message>
      <source>Layer “{layer}” has too few sites for {asked} new centers, not counting repeats and those under an existing facility. Ask for at most {most}, or add sites.</source>
      <translation>Yinelenenler ve mevcut bir tesisle çakışanlar sayılmazsa “{layer}” katmanında {asked} yeni merkez için yeterince yer yok. En çok {most} isteyin veya yer ekleyin.</translation>
    </message>
    <message>
      <source>Layer “{layer}” has too few distinct places with demand for {asked} new centers. Ask for at most {most}.</source>
      <translation>“{layer}” katmanında {asked} yeni merkez için yeterince farklı talep konumu yok. En çok {most} isteyin.</translation>
    </message>
    <message>
      <source>Wherever the allowed and excluded areas let a new center stand, it would be no nearer to any demand of layer “{layer}” than the existing facilities are. Check the areas and their CRS.</source>
      <translation>Yeni bir merkez, izin verilen ve dışlanan alanların elverdiği hiçbir yerde “{layer}” katmanındaki talebe mevcut tesislerden daha yakın olmaz. Alanları ve KRS'lerini denetleyin.</translation>
    </message>
    <message>
      <source>In layer “{layer}”, a demand of {demand} can reach no other facilities than {names}. Together with all new centers those hold {capacity}: a shortfall of {shortfall}. Add centers or raise the capacity.</source>
      <translation>“{layer}” katmanında {demand} kadar talep yalnızca şu tesislere ulaşabiliyor: {names}. Bunların kapasitesi, tüm yeni merkezlerle birlikte {capacity}: {shortfall} açık var. Merkez ekleyin veya kapasiteyi artırın.</translation>
    </message>
    <message>
      <source>The demand in layer “{layer}” is {demand}, but all centers together hold {capacity}: a shortfall of {shortfall}. Add centers or raise the capacity.</source>
      <translation>“{layer}” katmanındaki talep {demand}, tüm merkezlerin toplam kapasitesi ise {capacity}: {shortfall} açık var. Merkez ekleyin veya kapasiteyi artırın.</translation>
    </message>
    <message>
      <source>Feature {id} of layer “{layer}” needs a capacity of {load}, but no center holds more than {capacity}. Raise the capacity, or split the feature.</source>
      <translation>“{layer}” katmanındaki {id} numaralı objenin gerektirdiği kapasite {load}, ancak en büyük merkez kapasitesi {capacity}. Kapasiteyi artırın veya objeyi bölün.</translation>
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
      <source>The aim “{aim}” does not work with a capacity. Remove the capacity, or aim for the most demand covered.</source>
      <translation>“{aim}” amacı kapasiteyle çalışmaz. Kapasiteyi kaldırın ya da en çok talebi kapsamayı amaçlayın.</translation>
    </message>
    <message>
      <source>Opening costs that differ between sites work only with the aim “Least total distance”. Choose that aim, or give all sites one cost.</source>
      <translation>Yerden yere değişen açılış maliyetleri yalnızca “En az toplam mesafe” amacıyla çalışır. Bu amacı seçin ya da bütün yerlere aynı maliyeti verin.</translation>
    </message>
    <message>
      <source>Over terrain a new center stands in the middle of a cell that can be crossed, and the allowed and excluded areas leave {most} of those for {asked} new centers. Widen the areas, or give candidate sites.</source>
      <translation>Arazide yeni merkez geçilebilir bir hücrenin ortasında durur; izin verilen ve dışlanan alanlar ise {asked} yeni merkez için bu hücrelerden {most} tane bırakıyor. Alanları genişletin ya da aday yerler verin.</translation>
    </message>
    <message>
      <source>By road a new center stands on a road, and the allowed and excluded areas leave {most} spots on usable roads for {asked} new centers. Widen the areas, or give candidate sites.</source>
      <translation>Yol ağı kullanılırken yeni merkez bir yolun üzerinde durur; izin verilen ve dışlanan alanlar ise {asked} yeni merkez için kullanılabilir yollarda {most} nokta bırakıyor. Alanları genişletin ya da aday yerler verin.</translation>
    </message>
    <message>
      <source>The allowed and excluded areas leave {most} usable sites of layer “{layer}” for {asked} new centers. Widen the areas, add sites, or ask for fewer.</source>
      <translation>İzin verilen ve dışlanan alanlar, {asked} yeni merkez için “{layer}” katmanında {most} kullanılabilir yer bırakıyor. Alanları genişletin, yer ekleyin ya da daha az merkez isteyin.</translation>
    </message>
    <message>
      <source>With a capacity the limit is {most} centers, existing and new together, and this run has {count}. Solve one region at a time.</source>
      <translation>Kapasite kullanıldığında sınır, mevcut ve yeni toplam {most} merkezdir; bu çalıştırmada {count} merkez var. Bölgeleri tek tek çözün.</translation>
    </message>
    <message>
      <source>To see who is left out, set “When capacity is short” (SHORTFALL) to “Serve as much as fits”.</source>
      <translation>Kimin dışarıda kaldığını görmek için “Kapasite yetmezse” (SHORTFALL) ayarını “Sığdığı kadarına hizmet ver” yapın.</translation>
    </message>
    <message>
      <source>Driving minutes are {factor} times those in free-flowing traffic.</source>
      <translation>Sürüş süreleri, serbest akan trafiktekilerin {factor} katıdır.</translation>
    </message>
    <message>
      <source>Trips follow the roads of “{layer}”: the {route} route for {mode}, {way}.</source>
      <translation>Yolculuklar “{layer}” katmanının yollarını izliyor: {mode}, {way}, {route} rota.</translation>
    </message>
    <message>
      <source>Layer “{layer}” is read as {kind}. Usable for {mode}: {usable} of {lines}, of which {one_way} are one-way.</source>
      <translation>“{layer}” katmanı {kind} olarak okunuyor. {lines} çizgiden {usable} tanesi {mode} kullanılabilir; bunların {one_way} tanesi tek yönlü.</translation>
    </message>
    <message>
      <source>Demand that takes a ferry to its nearest center: {weight} ({share}).</source>
      <translation>En yakın merkezine feribotla giden talep: {weight} ({share}).</translation>
    </message>
    <message>
      <source>Demand that takes a ferry: {weight} ({share}).</source>
      <translation>Feribot kullanan talep: {weight} ({share}).</translation>
    </message>
    <message>
      <source>Speeds are those of field “{field}”.</source>
      <translation>Hızlar “{field}” alanındaki hızlardır.</translation>
    </message>
    <message>
      <source>Driving minutes are {factor} times those at the speeds of field “{field}”.</source>
      <translation>Sürüş süreleri, “{field}” alanındaki hızlarla bulunanların {factor} katıdır.</translation>
    </message>
    <message>
      <source>Minutes are for free-flowing traffic, so real trips often take longer.</source>
      <translation>Süreler serbest akan trafik içindir; gerçek yolculuklar çoğu zaman daha uzun sürer.</translation>
    </message>
    <message>
      <source>Ferries are left out.</source>
      <translation>Feribotlar kullanılmıyor.</translation>
    </message>
    <message>
      <source>Roads are closed where they touch “{layer}”.</source>
      <translation>Yollar “{layer}” katmanına değdikleri yerde kapalıdır.</translation>
    </message>
    <message>
      <source>Ways without through traffic: {access_only}. Ferry lines: {ferries}.</source>
      <translation>Transit geçişe kapalı yollar: {access_only}. Feribot hatları: {ferries}.</translation>
    </message>
    <message>
      <source>This layer tells nothing of: {topics}. An OpenStreetMap .pbf file has them all.</source>
      <translation>Bu katman şunlar hakkında bilgi vermiyor: {topics}. Bir OpenStreetMap .pbf dosyasında hepsi bulunur.</translation>
    </message>
    <message>
      <source>Roads of “{layer}” whose tags are cut short or unreadable: {count}. They may have lost a direction, a speed limit or an access rule. A Shapefile keeps only 254 characters of a text, so use the original file or export it as a GeoPackage.</source>
      <translation>“{layer}” katmanında etiketleri kesilmiş ya da okunamayan yollar: {count}. Bunlar bir yönü, hız sınırını ya da erişim kuralını yitirmiş olabilir. Shapefile bir metnin yalnızca 254 karakterini saklar; bu yüzden özgün dosyayı kullanın ya da onu GeoPackage olarak dışa aktarın.</translation>
    </message>
    <message>
      <source>Roads with an unknown direction: {count}, with {values}. They count as if they had none.</source>
      <translation>Yönü bilinmeyen yollar: {count}; değerleri {values}. Yönleri yokmuş gibi sayılırlar.</translation>
    </message>
    <message>
      <source>Roads without a usable speed: {count}, with {values}. They take the default.</source>
      <translation>Kullanılabilir hızı olmayan yollar: {count}; değerleri {values}. Varsayılan hızı alırlar.</translation>
    </message>
    <message>
      <source>Stretches of road closed by “{layer}”: {count}.</source>
      <translation>“{layer}” katmanının kapattığı yol kesimleri: {count}.</translation>
    </message>
    <message>
      <source>Layer “{layer}” touches no usable road, so it closes nothing. Check the layer, its filter and its CRS.</source>
      <translation>“{layer}” katmanı kullanılabilir hiçbir yola değmiyor, bu yüzden hiçbir şeyi kapatmıyor. Katmanı, filtresini ve KRS'sini denetleyin.</translation>
    </message>
    <message>
      <source>Some facilities or sites are on a closed road, which nobody can take: {names}.</source>
      <translation>Bazı tesisler ya da yerler kimsenin kullanamadığı kapalı bir yolun üzerinde: {names}.</translation>
    </message>
    <message>
      <source>driving</source>
      <translation>araçla</translation>
    </message>
    <message>
      <source>walking</source>
      <translation>yürüyerek</translation>
    </message>
    <message>
      <source>cycling</source>
      <translation>bisikletle</translation>
    </message>
    <message>
      <source>fastest</source>
      <translation>en hızlı</translation>
    </message>
    <message>
      <source>shortest</source>
      <translation>en kısa</translation>
    </message>
    <message>
      <source>to the center</source>
      <translation>merkeze doğru</translation>
    </message>
    <message>
      <source>from the center</source>
      <translation>merkezden dışa</translation>
    </message>
    <message>
      <source>Build order: first {name}, then {names}.</source>
      <translation>Yapım sırası: önce {name}, sonra {names}.</translation>
    </message>
    <message>
      <source>In GAIN and HARM, demand without a center counts as a trip of {length}. UNSERVED_COST sets that length.</source>
      <translation>GAIN ve HARM alanlarında, merkezi olmayan talep {length} uzunluğunda bir yolculuk sayılır. Bu uzunluğu UNSERVED_COST belirler.</translation>
    </message>
    <message>
      <source>This choice of sites is proven to be within {gap} of the best possible.</source>
      <translation>Bu yer seçiminin, olabilecek en iyi seçimden en çok {gap} uzak olduğu kanıtlanmıştır.</translation>
    </message>
    <message>
      <source>Shapes whose demand is spread evenly over them: {count}, as {points} points in all.</source>
      <translation>Talebi üzerine eşit yayılan şekiller: {count}; toplam {points} nokta olarak.</translation>
    </message>
    <message>
      <source>Cells whose demand is spread evenly over them: {count}, as {points} points in all.</source>
      <translation>Talebi üzerine eşit yayılan hücreler: {count}; toplam {points} nokta olarak.</translation>
    </message>
    <message>
      <source>Demand without a center, which counts in no distance</source>
      <translation>Merkezi olmayan ve hiçbir mesafeye katılmayan talep</translation>
    </message>
    <message>
      <source>In the choice of sites, demand without a center counts as a trip of {length}. UNSERVED_COST sets that length.</source>
      <translation>Yer seçiminde, merkezi olmayan talep {length} uzunluğunda bir yolculuk sayılır. Bu uzunluğu UNSERVED_COST belirler.</translation>
    </message>
    <message>
      <source>Every site had to be used, so there was nothing to choose.</source>
      <translation>Bütün yerlerin kullanılması gerekti, bu yüzden seçilecek bir şey yoktu.</translation>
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
      <source>“{name}” closes.</source>
      <translation>“{name}” kapanıyor.</translation>
    </message>
    <message>
      <source>The silhouette is estimated from a sample of {size}.</source>
      <translation>Siluet, {size} noktalık bir örneklemden kestirilmiştir.</translation>
    </message>
    <message>
      <source>Closures not listed here: {count}.</source>
      <translation>Burada listelenmeyen kapatmalar: {count}.</translation>
    </message>
    <message>
      <source>Total demand: {total}, in {count} inhabited cells of “{layer}”.</source>
      <translation>Toplam talep: {total}; “{layer}” içindeki {count} yerleşik hücrede.</translation>
    </message>
    <message>
      <source>A further {demand} has no location, so it has no center.</source>
      <translation>Ayrıca {demand} birim talebin konumu yok, bu yüzden merkezi de yok.</translation>
    </message>
    <message>
      <source>The existing facilities alone serve nobody, so there is no “before”.</source>
      <translation>Mevcut tesisler tek başına kimseye hizmet vermiyor, bu yüzden “önce” yok.</translation>
    </message>
    <message>
      <source>To stay within capacity, a demand of {demand} ({share}) goes past its nearest center. That adds {extra} to the {measure}, and at most {longest} to one trip.</source>
      <translation>Kapasiteyi aşmamak için {demand} birim talep ({share}) en yakın merkezini geçiyor. Bu, {measure} değerine {extra}, tek bir yolculuğa en çok {longest} ekliyor.</translation>
    </message>
    <message>
      <source>There is no build order, and RANK and GAIN are empty. Under this capacity, working them out for so many centers would take too long.</source>
      <translation>Yapım sırası yok; RANK ve GAIN boş. Bu kapasiteyle bu kadar çok merkez için hesaplanmaları çok uzun sürerdi.</translation>
    </message>
    <message>
      <source>HARM is empty for the closures whose harm depends on the capacity. Working it out for so many would take too long.</source>
      <translation>Zararı kapasiteye bağlı olan kapatmalarda HARM boştur. Bu kadar çoğu için hesaplamak çok uzun sürerdi.</translation>
    </message>
    <message>
      <source>A demand of {demand} ({share}) is too far: it has no center within {distance}, and needs a new site.</source>
      <translation>{demand} talep ({share}) çok uzakta: {distance} içinde merkezi yok ve yeni bir yer gerekiyor.</translation>
    </message>
    <message>
      <source>A demand of {demand} ({share}) has a center within {distance} but no room there, and needs an extension.</source>
      <translation>{demand} talebin ({share}) {distance} içinde bir merkezi var ama orada yer yok; genişletme gerekiyor.</translation>
    </message>
    <message>
      <source>{figure}, for those who are served in each case</source>
      <translation>{figure}, her durumda hizmet alanlar için</translation>
    </message>
    <message>
      <source>{figure}, for all whom this plan serves: {value}.</source>
      <translation>{figure}, bu planın hizmet verdiği herkes için: {value}.</translation>
    </message>
    <message>
      <source>{figure} proposed</source>
      <translation>öneriyle {figure}</translation>
    </message>
    <message>
      <source>{figure} in the best plan</source>
      <translation>en iyi planla {figure}</translation>
    </message>
    <message>
      <source>Of its demand of {demand}, {unserved} is left without a center, and the rest goes to {centers}.</source>
      <translation>{demand} birim talebinin {unserved} birimi merkezsiz kalıyor; kalanı şuralara gidiyor: {centers}.</translation>
    </message>
    <message>
      <source>{name} serves a demand of {demand} ({share}), at {mean} on average.</source>
      <translation>{name}, {demand} birim talebe ({share}) ortalama {mean} uzaklıktan hizmet veriyor.</translation>
    </message>
    <message>
      <source>Total demand: {total} (“{field}”), in {count} features of “{layer}”.</source>
      <translation>Toplam talep: {total} (“{field}”); “{layer}” katmanının {count} objesinde.</translation>
    </message>
    <message>
      <source>Total demand: {count}, one for each feature of “{layer}”.</source>
      <translation>Toplam talep: {count}; “{layer}” katmanının her objesi için bir.</translation>
    </message>
    <message>
      <source>No demand goes past its nearest center.</source>
      <translation>Hiçbir talep en yakın merkezini geçmiyor.</translation>
    </message>
    <message>
      <source>{figure} today</source>
      <translation>bugün {figure}</translation>
    </message>
    <message>
      <source>{before} before, {after} after</source>
      <translation>önce {before}, sonra {after}</translation>
    </message>
    <message>
      <source>Its demand of {demand} is left without a center.</source>
      <translation>{demand} birim talebi merkezsiz kalıyor.</translation>
    </message>
    <message>
      <source>Keeping it would serve {demand} more in all.</source>
      <translation>Açık kalsaydı toplamda {demand} birim daha fazla talep karşılanırdı.</translation>
    </message>
    <message>
      <source>Its demand of {demand} goes to {centers}.</source>
      <translation>{demand} birim talebi şuralara gidiyor: {centers}.</translation>
    </message>
    <message>
      <source>Trips take the quickest way over the cells of “{layer}”, in minutes, at its own speeds.</source>
      <translation>Yolculuklar “{layer}” katmanının hücreleri üzerinden, katmanın kendi hızlarıyla en hızlı yolu izler ve dakika olarak ölçülür.</translation>
    </message>
    <message>
      <source>Cells are closed where they touch “{layer}”.</source>
      <translation>“{layer}” katmanına değen hücreler kapalıdır.</translation>
    </message>
    <message>
      <source>Cells read from “{layer}” that can be crossed: {count}. Their speeds are from {least} to {most} km/h, with a median of {median}.</source>
      <translation>“{layer}” katmanından okunan geçilebilir hücreler: {count}. Hızları {least} ile {most} km/sa arasında, ortancası {median}.</translation>
    </message>
    <message>
      <source>Raster “{layer}” was read to {distance} around the demand and the sites. A quicker route that goes farther out than that, as round a gulf, would be missed.</source>
      <translation>“{layer}” rasterı, talebin ve yerlerin {distance} çevresine kadar okundu. Örneğin bir körfezi dolaşarak bundan öteye çıkan daha hızlı bir rota gözden kaçar.</translation>
    </message>
    <message>
      <source>Cells of “{layer}” with a friction of 0, which count as NoData and cannot be crossed: {count}.</source>
      <translation>“{layer}” katmanında sürtünmesi 0 olduğu için NoData sayılan ve geçilemeyen hücreler: {count}.</translation>
    </message>
    <message>
      <source>Demand on a cell that cannot be crossed, which counts at the nearest that can: {weight} ({share}).</source>
      <translation>Geçilemeyen bir hücrede olduğu için en yakın geçilebilir hücrede sayılan talep: {weight} ({share}).</translation>
    </message>
    <message>
      <source>Features of “{layer}” that are in a barrier, or too far from every cell of “{raster}” that can be crossed: {count}. To serve those that are too far, extend the raster or raise “Farthest from a road”.</source>
      <translation>“{layer}” katmanında bir engelin içinde kalan ya da “{raster}” rasterının geçilebilir her hücresine çok uzak olan nesneler: {count}. Uzak olanlara hizmet vermek için rasterı genişletin ya da “Yola en büyük uzaklık” değerini artırın.</translation>
    </message>
    <message>
      <source>Cells closed by “{layer}”: {count}.</source>
      <translation>“{layer}” katmanının kapattığı hücreler: {count}.</translation>
    </message>
    <message>
      <source>Layer “{layer}” touches no cell that can be crossed, so it closes nothing. Check the layer, its filter and its CRS.</source>
      <translation>“{layer}” katmanı geçilebilir hiçbir hücreye değmiyor, bu yüzden hiçbir yeri kapatmıyor. Katmanı, filtresini ve KRS'sini denetleyin.</translation>
    </message>
    <message>
      <source>Some facilities or sites are in a barrier, where nobody can reach them: {names}.</source>
      <translation>Bazı tesisler ya da yerler bir engelin içinde, onlara kimse ulaşamaz: {names}.</translation>
    </message>
    <message>
      <source>Mean travel time</source>
      <translation>Ortalama yolculuk süresi</translation>
    </message>
    <message>
      <source>Mean travel cost</source>
      <translation>Ortalama yolculuk maliyeti</translation>
    </message>
    <message>
      <source>Mean distance</source>
      <translation>Ortalama mesafe</translation>
    </message>
    <message>
      <source>Longest travel time</source>
      <translation>En uzun yolculuk süresi</translation>
    </message>
    <message>
      <source>Highest travel cost</source>
      <translation>En yüksek yolculuk maliyeti</translation>
    </message>
    <message>
      <source>Longest distance</source>
      <translation>En uzun mesafe</translation>
    </message>
    <message>
      <source>Travel time</source>
      <translation>Yolculuk süresi</translation>
    </message>
    <message>
      <source>Travel cost</source>
      <translation>Yolculuk maliyeti</translation>
    </message>
    <message>
      <source>Distance to the center</source>
      <translation>Merkeze uzaklık</translation>
    </message>
    <message>
      <source>mean travel time</source>
      <translation>ortalama yolculuk süresi</translation>
    </message>
    <message>
      <source>mean travel cost</source>
      <translation>ortalama yolculuk maliyeti</translation>
    </message>
    <message>
      <source>mean distance</source>
      <translation>ortalama mesafe</translation>
    </message>
    <message>
      <source>No facility of “{layer}” is near enough to serve the demand well: {names}. Check the layer's CRS, and that x and y are not swapped.</source>
      <translation>“{layer}” katmanındaki tesislerin hiçbiri talebe iyi hizmet verecek kadar yakın değil: {names}. Katmanın KRS'sini ve x ile y'nin yer değiştirmediğini denetleyin.</translation>
    </message>
    <message>
      <source>The service distance of {distance} is far below the mean trip of {mean}. Check its unit.</source>
      <translation>{distance} olan hizmet mesafesi, {mean} olan ortalama yolculuğun çok altında. Birimini denetleyin.</translation>
    </message>
    <message>
      <source>Layer “{layer}” has no facilities, so every center is new.</source>
      <translation>“{layer}” katmanında tesis yok; bu yüzden bütün merkezler yenidir.</translation>
    </message>
    <message>
      <source>Layer “{layer}” is in degrees, and planar degrees are not distances. Unless that is meant, set “Measure distance” to on the ground.</source>
      <translation>“{layer}” katmanı derece cinsindendir ve düzlemde ölçülen derece mesafe değildir. Amacınız bu değilse “Mesafe ölçümü” için yeryüzünde seçeneğini kullanın.</translation>
    </message>
    <message>
      <source>A few features of “{layer}” lie far from the rest and can dominate the result: {features}. If they are mistakes, such as failed geocodes, filter them out.</source>
      <translation>“{layer}” katmanının birkaç objesi diğerlerinden çok uzakta ve sonucu belirleyebilir: {features}. Bunlar başarısız adres eşleştirmesi gibi hatalarsa filtreyle çıkarın.</translation>
    </message>
    <message>
      <source>Demand without a center counts as a trip of {length}, but some trips are as long as {longest}. A plan can then look better for not serving them. Raise UNSERVED_COST, unless that is meant.</source>
      <translation>Merkezi olmayan talep {length} uzunluğunda bir yolculuk sayılıyor, ancak bazı yolculuklar {longest} kadar uzun. Bu durumda bir plan onlara hizmet vermediği için daha iyi görünebilir. Amacınız bu değilse UNSERVED_COST değerini yükseltin.</translation>
    </message>
    <message>
      <source>Features of “{layer}” for which no center has room: {count}, with a demand of {weight} ({share}). They are kept, with no center, and count in no distance.</source>
      <translation>“{layer}” katmanında hiçbir merkezde yer bulamayan objeler: {count}; talepleri {weight} ({share}). Merkezsiz olarak korunurlar ve hiçbir mesafeye katılmazlar.</translation>
    </message>
    <message>
      <source>Fewer new centers would do as well. These serve nobody: {names}.</source>
      <translation>Daha az yeni merkez de aynı sonucu verir. Şunlar kimseye hizmet vermiyor: {names}.</translation>
    </message>
    <message>
      <source>The table ends at {centers}: there are no more places or sites to use.</source>
      <translation>Tablo {centers} ile bitiyor: kullanılacak başka konum veya yer yok.</translation>
    </message>
    <message>
      <source>The iteration limit of {limit} stopped the run while centers were still moving. Raise it to let them settle.</source>
      <translation>Merkezler hâlâ hareket ederken çalıştırma, yineleme sınırı ({limit}) nedeniyle durdu. Merkezlerin oturması için sınırı yükseltin.</translation>
    </message>
    <message>
      <source>The service distance of {distance} is far above every trip, whose mean is {mean}. Check its unit.</source>
      <translation>{distance} olan hizmet mesafesi, ortalaması {mean} olan bütün yolculukların çok üstünde. Birimini denetleyin.</translation>
    </message>
    <message>
      <source>Features of “{layer}” that cannot reach any center: {count}, with a demand of {weight} ({share}). They are kept, with no center, and count in no distance: {features}.</source>
      <translation>“{layer}” katmanında hiçbir merkeze ulaşamayan objeler: {count}; talepleri {weight} ({share}). Merkezsiz olarak korunurlar ve hiçbir mesafeye katılmazlar: {features}.</translation>
    </message>
    <message>
      <source>Features of “{layer}” with a part that cannot reach any center: {count}. Those parts have a demand of {weight} ({share}), and count in no distance: {features}.</source>
      <translation>“{layer}” katmanında bir bölümü hiçbir merkeze ulaşamayan objeler: {count}. Bu bölümlerin talebi {weight} ({share}) ve hiçbir mesafeye katılmıyor: {features}.</translation>
    </message>
    <message>
      <source>Features of “{layer}” that are too far from every usable road: {count}. To serve them, raise “Farthest from a road”.</source>
      <translation>“{layer}” katmanında kullanılabilir her yola çok uzak olan objeler: {count}. Onlara hizmet vermek için “Yola en büyük uzaklık” değerini artırın.</translation>
    </message>
    <message>
      <source>For minutes, give roads and set “Route” to the fastest.</source>
      <translation>Dakika için yolları verin ve “Rota” ayarını en hızlı yapın.</translation>
    </message>
    <message>
      <source>For metres, set “Route” to the shortest.</source>
      <translation>Metre için “Rota” ayarını en kısa yapın.</translation>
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
      <source>Both {one} and {other} are given. Keep one.</source>
      <translation>Hem {one} hem {other} verilmiş. Birini bırakın.</translation>
    </message>
    <message>
      <source>There is no demand. Give {layer} or {raster}.</source>
      <translation>Talep yok. {layer} ya da {raster} verin.</translation>
    </message>
    <message>
      <source>“{field}” is given, but no “{layer}”. Choose their layer too.</source>
      <translation>“{field}” verilmiş, ancak “{layer}” verilmemiş. Katmanını da seçin.</translation>
    </message>
    <message>
      <source>Use this instead of a demand layer. Band 1 must hold the number of people in each cell, as in the population rasters of WorldPop and the GHSL. A cell with NoData has no demand.</source>
      <translation>Bunu talep katmanı yerine kullanın. 1. bant, WorldPop ve GHSL nüfus rasterlarındaki gibi her hücredeki kişi sayısını tutmalıdır. NoData olan hücrede talep yoktur.</translation>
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
      <source>How hard to look for a better placement. “Standard” is enough for nearly all uses, and its answer hardly depends on the random seed. “Thorough” takes several times as long, and sometimes finds a slightly better one.</source>
      <translation>Daha iyi bir yerleşimin ne kadar aranacağı. “Standart” hemen her kullanım için yeterlidir ve yanıtı rastgele tohuma pek bağlı değildir. “Kapsamlı” birkaç kat uzun sürer ve bazen biraz daha iyisini bulur.</translation>
    </message>
    <message>
      <source>On the ground, distances are metres whatever the layers' CRS. Planar takes the demand layer's coordinates as they are, and also works without a CRS.</source>
      <translation>Yeryüzünde ölçülen mesafeler, katmanların KRS'si ne olursa olsun metredir. Düzlemsel ölçüm talep katmanının koordinatlarını olduğu gibi alır ve KRS olmadan da çalışır.</translation>
    </message>
    <message>
      <source>Demand as a raster</source>
      <translation>Raster olarak talep</translation>
    </message>
    <message>
      <source>Existing facilities</source>
      <translation>Mevcut tesisler</translation>
    </message>
    <message>
      <source>Number of new centers</source>
      <translation>Yeni merkez sayısı</translation>
    </message>
    <message>
      <source>Allowed area</source>
      <translation>İzin verilen alan</translation>
    </message>
    <message>
      <source>New centers stay inside these polygons. Existing facilities may be anywhere.</source>
      <translation>Yeni merkezler bu çokgenlerin içinde kalır. Mevcut tesisler her yerde olabilir.</translation>
    </message>
    <message>
      <source>Excluded area</source>
      <translation>Dışlanan alan</translation>
    </message>
    <message>
      <source>New centers stay out of these polygons, such as lakes and parks.</source>
      <translation>Yeni merkezler göl ve park gibi bu çokgenlerin dışında kalır.</translation>
    </message>
    <message>
      <source>Where new centers may go</source>
      <translation>Yeni merkezlerin konabileceği yerler</translation>
    </message>
    <message>
      <source>Figures by group</source>
      <translation>Gruplara göre değerler</translation>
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
      <source>Search</source>
      <translation>Arama</translation>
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
      <source>Demand in polygons, lines and cells</source>
      <translation>Poligon, çizgi ve hücrelerdeki talep</translation>
    </message>
    <message>
      <source>Whether the demand of a polygon, a line or a raster cell is spread over it or placed at its centroid. Centroids are faster, but make the trips from large shapes look shorter than they are.</source>
      <translation>Bir poligonun, çizginin ya da raster hücresinin talebinin üzerine mi yayılacağı, ağırlık merkezine mi konacağı. Ağırlık merkezleri daha hızlıdır, ama büyük şekillerden yapılan yolculukları olduğundan kısa gösterir.</translation>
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
      <source>The largest number of rounds in which the centers are moved toward their demand. The log warns you if a run reaches it.</source>
      <translation>Merkezlerin taleplerine doğru taşındığı en çok tur sayısı. Bir çalıştırma bu sınıra ulaşırsa günlük sizi uyarır.</translation>
    </message>
    <message>
      <source>The layer of those who are to be served, such as customers, homes or incidents. It may have points, lines or polygons. For this and any other layer of points, you can give a CSV file or a spreadsheet with columns such as lon and lat. Leave it empty only if the demand is a raster.</source>
      <translation>Müşteriler, evler ya da olaylar gibi hizmet verilecek olanların katmanı. Nokta, çizgi ya da poligon olabilir. Bunun ve diğer nokta katmanlarının yerine lon ve lat gibi sütunları olan bir CSV dosyası ya da hesap tablosu verebilirsiniz. Yalnızca talep bir rastersa boş bırakın.</translation>
    </message>
    <message>
      <source>Demand weight</source>
      <translation>Talep ağırlığı</translation>
    </message>
    <message>
      <source>How much demand each feature has, such as people or orders. Without it each counts as 1. A feature with 0 or NULL gets a center, but does not affect where centers go.</source>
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
      <source>Group field</source>
      <translation>Grup alanı</translation>
    </message>
    <message>
      <source>Breaks the results down by the values of this field of the demand, such as a district or an age group.</source>
      <translation>Sonuçları talebin bu alanındaki değerlere, örneğin ilçeye ya da yaş grubuna göre ayırır.</translation>
    </message>
    <message>
      <source>Zones</source>
      <translation>Bölgeler</translation>
    </message>
    <message>
      <source>Breaks the results down by these polygons. Use either zones or a group field.</source>
      <translation>Sonuçları bu poligonlara göre ayırır. Ya bölgeleri ya da grup alanını kullanın.</translation>
    </message>
    <message>
      <source>Zone name</source>
      <translation>Bölge adı</translation>
    </message>
    <message>
      <source>Names the zones in the results. Polygons with the same name count as one zone.</source>
      <translation>Sonuçlarda bölgeleri adlandırır. Aynı adı taşıyan poligonlar tek bölge sayılır.</translation>
    </message>
    <message>
      <source>Measure distance</source>
      <translation>Mesafe ölçümü</translation>
    </message>
    <message>
      <source>Is spread evenly over them</source>
      <translation>Üzerlerine eşit yayılır</translation>
    </message>
    <message>
      <source>Counts at their centroids</source>
      <translation>Ağırlık merkezlerinde sayılır</translation>
    </message>
    <message>
      <source>How attractive each store is, such as its floor area. Use one unit for all stores. NULL counts as the median size, and a store of size 0 draws nothing.</source>
      <translation>Her mağazanın ne kadar çekici olduğu, örneğin satış alanı. Tüm mağazalar için tek birim kullanın. NULL ortanca büyüklük sayılır, büyüklüğü 0 olan mağaza hiçbir şey çekmez.</translation>
    </message>
    <message>
      <source>Made only if the demand is a raster, as a GeoTIFF on the same grid. Band 1 is the chain's share, band 2 the CLUSTER_ID of the store that draws most, and band 3 the share today.</source>
      <translation>Yalnızca talep rastersa, aynı ızgarada bir GeoTIFF olarak üretilir. 1. bant zincirin payı, 2. bant en çok çeken mağazanın CLUSTER_ID değeri, 3. bant bugünkü paydır.</translation>
    </message>
    <message>
      <source>Share by cell</source>
      <translation>Hücreye göre pay</translation>
    </message>
    <message>
      <source>Gain of a new store</source>
      <translation>Yeni bir mağazanın kazancı</translation>
    </message>
    <message>
      <source>What one more store would win the chain today, in each grid cell or on each site.</source>
      <translation>Bir mağaza daha açmanın zincire bugün her ızgara hücresinde ya da her yerde ne kazandıracağı.</translation>
    </message>
    <message>
      <source>Made only if you give a group field or zones. It has the chain's share of each group, with the new stores and today.</source>
      <translation>Yalnızca grup alanı ya da bölgeler verirseniz üretilir. Zincirin her gruptaki payını, yeni mağazalarla ve bugünkü haliyle içerir.</translation>
    </message>
    <message>
      <source>Without competitors the chain has the whole market wherever it builds. Give {competitors}, or use “Locate facilities” with the aim “Most visits”.</source>
      <translation>Rakip yoksa zincir nereye kurarsa kursun tüm pazara sahip olur. {competitors} verin ya da “Tesis yeri seç” aracını “En çok ziyaret” amacıyla kullanın.</translation>
    </message>
    <message>
      <source>How customers choose</source>
      <translation>Müşteriler nasıl seçer</translation>
    </message>
    <message>
      <source>If all goes to the nearest store, there is nothing to fit to the sales. Choose another option for {decay}, or leave the sales out.</source>
      <translation>Her şey en yakın mağazaya gidiyorsa satışlara uydurulacak bir şey yoktur. {decay} için başka bir seçenek seçin ya da satışları çıkarın.</translation>
    </message>
    <message>
      <source>A pull that halves needs a half distance (HALF_DISTANCE) above 0, or sales to fit one to.</source>
      <translation>Yarılanan bir çekim için 0'dan büyük bir yarılanma mesafesi (HALF_DISTANCE) ya da onun uydurulacağı satışlar gerekir.</translation>
    </message>
    <message>
      <source>A new store of size 0 would draw nothing. Raise {size}, or leave it unset.</source>
      <translation>Büyüklüğü 0 olan yeni bir mağaza hiçbir şey çekmez. {size} değerini artırın ya da boş bırakın.</translation>
    </message>
    <message>
      <source>Own stores</source>
      <translation>Kendi mağazaları</translation>
    </message>
    <message>
      <source>The stores that your chain has today. Leave it out to enter a new market.</source>
      <translation>Zincirinizin bugünkü mağazaları. Yeni bir pazara girmek için boş bırakın.</translation>
    </message>
    <message>
      <source>Name of own stores</source>
      <translation>Kendi mağazalarının adı</translation>
    </message>
    <message>
      <source>Size of own stores</source>
      <translation>Kendi mağazalarının büyüklüğü</translation>
    </message>
    <message>
      <source>Competitors</source>
      <translation>Rakipler</translation>
    </message>
    <message>
      <source>The stores of all other chains, without your own. This layer is required.</source>
      <translation>Sizinkiler dışında, diğer tüm zincirlerin mağazaları. Bu katman zorunludur.</translation>
    </message>
    <message>
      <source>Name of competitors</source>
      <translation>Rakiplerin adı</translation>
    </message>
    <message>
      <source>Names the competitors in the results. Without it they are Rival 1, Rival 2, …</source>
      <translation>Sonuçlarda rakipleri adlandırır. Verilmezse adları Rival 1, Rival 2, … olur.</translation>
    </message>
    <message>
      <source>Size of competitors</source>
      <translation>Rakiplerin büyüklüğü</translation>
    </message>
    <message>
      <source>Number of new stores</source>
      <translation>Yeni mağaza sayısı</translation>
    </message>
    <message>
      <source>How many stores to open. With a target share, it is the most that may open. With 0, the results describe today's market.</source>
      <translation>Kaç mağaza açılacağı. Hedef pay varsa açılabilecek en çok sayıdır. 0 ise sonuçlar bugünkü pazarı anlatır.</translation>
    </message>
    <message>
      <source>Size of a new store</source>
      <translation>Yeni mağazanın büyüklüğü</translation>
    </message>
    <message>
      <source>In the same unit as the other stores' sizes. If it is not set, a new store has the median size of today's stores. If you give no sizes, each of today's stores has size 1.</source>
      <translation>Diğer mağazaların büyüklüğüyle aynı birimde. Ayarlanmazsa yeni mağaza bugünkü mağazaların ortanca büyüklüğünde olur. Hiç büyüklük vermezseniz bugünkü her mağazanın büyüklüğü 1'dir.</translation>
    </message>
    <message>
      <source>Opens the fewest new stores that give the chain this share of the market.</source>
      <translation>Zincire pazarın bu payını kazandıran en az sayıda yeni mağazayı açar.</translation>
    </message>
    <message>
      <source>The chain's share</source>
      <translation>Zincirin payı</translation>
    </message>
    <message>
      <source>Every demand feature, with the share of its spending that your chain gets, and the store that gets most.</source>
      <translation>Her talep objesi; harcamasından zincirinizin aldığı pay ve en çoğunu alan mağazayla birlikte.</translation>
    </message>
    <message>
      <source>New stores</source>
      <translation>Yeni mağazalar</translation>
    </message>
    <message>
      <source>The new stores, with the demand that each draws, and how much of that it wins from competitors or takes from your own stores.</source>
      <translation>Yeni mağazalar; her birinin çektiği talep ve bunun ne kadarını rakiplerden kazandığı ya da kendi mağazalarınızdan aldığıyla birlikte.</translation>
    </message>
    <message>
      <source>All stores</source>
      <translation>Tüm mağazalar</translation>
    </message>
    <message>
      <source>Own, new and rival stores, with what each draws now and drew before.</source>
      <translation>Kendi, yeni ve rakip mağazalar; her birinin şimdi ve önceden çektiği taleple.</translation>
    </message>
    <message>
      <source>A store's pull</source>
      <translation>Mağazanın çekimi</translation>
    </message>
    <message>
      <source>A store's pull is how strongly it attracts a customer, who spends at each store in proportion to it. The pull grows with the store's size. Choose here how it falls with distance or travel time.</source>
      <translation>Mağazanın çekimi, müşteriyi ne kadar güçlü çektiğidir; müşteri her mağazada bununla orantılı harcar. Çekim, mağazanın büyüklüğüyle artar. Mesafe ya da süreyle nasıl azalacağını burada seçin.</translation>
    </message>
    <message>
      <source>Power of the trip</source>
      <translation>Yolculuğun üssü</translation>
    </message>
    <message>
      <source>The distance exponent of the Huff model. With 2, a store twice as far away has a quarter of the pull. Use a higher value for daily shopping, and a lower one for goods that people travel far for.</source>
      <translation>Huff modelinin mesafe üssü. 2 ise iki kat uzaktaki mağazanın çekimi dörtte birdir. Günlük alışveriş için daha yüksek, uğruna uzağa gidilen ürünler için daha düşük bir değer kullanın.</translation>
    </message>
    <message>
      <source>Half distance, in metres (minutes for the fastest route)</source>
      <translation>Yarılanma mesafesi, metre (en hızlı rota için dakika)</translation>
    </message>
    <message>
      <source>Used only if the pull halves with every half distance: a store that is this much farther away has half the pull. Over terrain it is in minutes. With a travel matrix or planar distances, it is in their unit.</source>
      <translation>Yalnızca çekim her yarılanma mesafesinde yarıya iniyorsa kullanılır: bu kadar daha uzaktaki mağazanın çekimi yarı yarıyadır. Arazide birimi dakikadır. Yolculuk matrisi ya da düzlemsel mesafelerle onların birimindedir.</translation>
    </message>
    <message>
      <source>Sales of own stores</source>
      <translation>Kendi mağazalarının satışları</translation>
    </message>
    <message>
      <source>The field with your stores' actual sales, in any unit. The power or the half distance is then calibrated to them. At least five stores must have sales. Use NULL where they are unknown.</source>
      <translation>Mağazalarınızın gerçek satışlarını, herhangi bir birimde tutan alan. Üs ya da yarılanma mesafesi bunlara göre ayarlanır. En az beş mağazanın satışı olmalıdır. Bilinmeyenler için NULL kullanın.</translation>
    </message>
    <message>
      <source>Map of gains</source>
      <translation>Kazanç haritası</translation>
    </message>
    <message>
      <source>More layers</source>
      <translation>Diğer katmanlar</translation>
    </message>
    <message>
      <source>Falls with a power of the trip (Huff)</source>
      <translation>Yolculuğun bir üssüyle azalır (Huff)</translation>
    </message>
    <message>
      <source>Halves with every half distance</source>
      <translation>Her yarılanma mesafesinde yarıya iner</translation>
    </message>
    <message>
      <source>All goes to the nearest store</source>
      <translation>Her şey en yakın mağazaya gider</translation>
    </message>
    <message>
      <source>Size at each site</source>
      <translation>Her yerdeki büyüklük</translation>
    </message>
    <message>
      <source>The field with the size of the store that would open on each candidate site. Where it is NULL, “Size of a new store” applies.</source>
      <translation>Her aday yerde açılacak mağazanın büyüklüğünü tutan alan. NULL olduğu yerde “Yeni mağazanın büyüklüğü” geçerlidir.</translation>
    </message>
    <message>
      <source>Every demand feature, with the center that serves it and the distance to it.</source>
      <translation>Her talep objesi; hizmet aldığı merkez ve o merkeze uzaklığıyla.</translation>
    </message>
    <message>
      <source>Existing and new centers, with what each serves now and served before.</source>
      <translation>Mevcut ve yeni merkezler; her birinin şimdi ve önceden karşıladığı taleple.</translation>
    </message>
    <message>
      <source>Made only if the demand is a raster, as a GeoTIFF on the same grid. Band 1 is the distance or time to the center, band 2 the center's CLUSTER_ID, and band 3 the distance or time today.</source>
      <translation>Yalnızca talep rastersa, aynı ızgarada bir GeoTIFF olarak üretilir. 1. bant merkeze mesafe ya da süre, 2. bant merkezin CLUSTER_ID değeri, 3. bant bugünkü mesafe ya da süredir.</translation>
    </message>
    <message>
      <source>Output {output} needs {inputs}. Give that, or skip the output.</source>
      <translation>{output} çıktısı için {inputs} gerekir. Onu verin ya da çıktıyı atlayın.</translation>
    </message>
    <message>
      <source>Demand by center</source>
      <translation>Merkezlere göre talep</translation>
    </message>
    <message>
      <source>All centers</source>
      <translation>Tüm merkezler</translation>
    </message>
    <message>
      <source>Trips by cell</source>
      <translation>Hücrelere göre yolculuklar</translation>
    </message>
    <message>
      <source>Made only if you give a group field or zones. It has the demand, the distances and the coverage of each group.</source>
      <translation>Yalnızca grup alanı ya da bölgeler verirseniz üretilir. Her grubun talebini, mesafelerini ve kapsanma oranını içerir.</translation>
    </message>
    <message>
      <source>Roads by center</source>
      <translation>Merkezlere göre yollar</translation>
    </message>
    <message>
      <source>The roads, each with the center that serves it and the demand that travels on it. Over terrain, it has the paths that people take.</source>
      <translation>Yollar; her biri kendisine hizmet veren merkez ve üzerinden geçen taleple birlikte. Arazide, insanların izlediği güzergâhları içerir.</translation>
    </message>
    <message>
      <source>Unit of the distances</source>
      <translation>Mesafelerin birimi</translation>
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
      <source>Title of the report</source>
      <translation>Raporun başlığı</translation>
    </message>
    <message>
      <source>Basemap</source>
      <translation>Altlık harita</translation>
    </message>
    <message>
      <source>The heading of the report. Without it, the names of the algorithm and of the demand layer are used.</source>
      <translation>Raporun başlığı. Verilmezse algoritmanın ve talep katmanının adları kullanılır.</translation>
    </message>
    <message>
      <source>Layers to draw under the report's map, in their own styles and the first on top. Tiles are copied into the page, with the layer's attribution.</source>
      <translation>Raporun haritasının altına, kendi stilleriyle ve ilki en üstte olacak şekilde çizilecek katmanlar. Karolar, katmanın atfıyla birlikte sayfaya kopyalanır.</translation>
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
      <source>Allocation lines</source>
      <translation>Atama çizgileri</translation>
    </message>
    <message>
      <source>A line from each demand feature to its center, with distance and weight.</source>
      <translation>Her talep objesinden merkezine, mesafe ve ağırlık taşıyan bir çizgi.</translation>
    </message>
    <message>
      <source>Service areas</source>
      <translation>Hizmet alanları</translation>
    </message>
    <message>
      <source>A polygon of the area that each center serves. It is cut to the demand's polygons, or to an outline around its points.</source>
      <translation>Her merkezin hizmet verdiği alanın poligonu. Talebin poligonlarına ya da noktalarını çevreleyen bir sınıra göre kesilir.</translation>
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
      <source>{figure} before</source>
      <translation>{figure}, önce</translation>
    </message>
    <message>
      <source>{figure}, best plan</source>
      <translation>{figure}, en iyi plan</translation>
    </message>
    <message>
      <source>One page with the answer, a map and charts. It opens offline.</source>
      <translation>Sonucu, bir haritayı ve grafikleri içeren tek sayfa. Çevrimdışı açılır.</translation>
    </message>
    <message>
      <source> or </source>
      <translation> ya da </translation>
    </message>
    <message>
      <source>Report's title and basemap</source>
      <translation>Raporun başlığı ve altlık haritası</translation>
    </message>
    <message>
      <source>Report's title</source>
      <translation>Raporun başlığı</translation>
    </message>
    <message>
      <source>Other places that are nearly as good as each new center. With candidate sites, these are its five best replacements. Without them, they are the areas to which it could move and still keep 99%, 95% or 90% of its gain.</source>
      <translation>Her yeni merkez kadar iyi sayılabilecek diğer yerler. Aday yerler varsa bunlar, yerine geçebilecek en iyi beş yerdir. Yoksa merkezin, kazancının %99'unu, %95'ini ya da %90'ını koruyarak taşınabileceği alanlardır.</translation>
    </message>
    <message>
      <source>The width of a grid cell on the map of gains. With planar distances, it is in the layer's units. If it is not set, the map has about 10,000 cells.</source>
      <translation>Kazanç haritasındaki bir ızgara hücresinin genişliği. Düzlemsel mesafelerde katmanın birimindedir. Ayarlanmazsa haritada yaklaşık 10.000 hücre olur.</translation>
    </message>
    <message>
      <source>Capacity</source>
      <translation>Kapasite</translation>
    </message>
    <message>
      <source>Backup</source>
      <translation>Yedek</translation>
    </message>
    <message>
      <source>Costs</source>
      <translation>Maliyetler</translation>
    </message>
    <message>
      <source>Penalty distance for demand without a center</source>
      <translation>Merkezi olmayan talep için ceza mesafesi</translation>
    </message>
    <message>
      <source>Some demand may be unable to reach any center, as on an island. The aims of total and squared distance count it as if it made a trip this long, in the unit of the service distance. Raise it to favour reaching more demand, and lower it to favour short trips. If it is not set, it is about twice the longest trip across the area.</source>
      <translation>Talebin bir bölümü, örneğin bir adada, hiçbir merkeze ulaşamayabilir. Toplam mesafe ve mesafe karesi amaçları onu, hizmet mesafesinin biriminde bu uzunlukta bir yolculuk yapmış gibi sayar. Daha çok talebe ulaşmayı öne çıkarmak için artırın, kısa yolculukları öne çıkarmak için azaltın. Ayarlanmazsa alanı boydan boya geçen en uzun yolculuğun yaklaşık iki katıdır.</translation>
    </message>
    <message>
      <source>Alternatives</source>
      <translation>Alternatifler</translation>
    </message>
    <message>
      <source>Cell size, in metres</source>
      <translation>Hücre boyutu, metre</translation>
    </message>
    <message>
      <source>{size} must be above 0. Leave it unset to have it chosen.</source>
      <translation>{size} 0'dan büyük olmalıdır. Kendiliğinden seçilmesi için boş bırakın.</translation>
    </message>
    <message>
      <source>{backup} does not work with a capacity, since a second center that is full is no backup. Remove one of the two.</source>
      <translation>{backup} kapasiteyle birlikte çalışmaz, çünkü dolu olan ikinci bir merkez yedek sayılmaz. İkisinden birini kaldırın.</translation>
    </message>
    <message>
      <source>Output {output} does not work with a capacity, since moving one center changes who has room at all the others. Skip that output, and try other sites with “Evaluate a plan”.</source>
      <translation>{output} çıktısı kapasiteyle çalışmaz, çünkü bir merkezi taşımak diğerlerinin hepsinde kime yer kaldığını değiştirir. Bu çıktıyı atlayın ve başka yerleri “Bir planı değerlendir” ile deneyin.</translation>
    </message>
    <message>
      <source>Opening costs are set against travel, so give a price of travel above 0.</source>
      <translation>Açılış maliyetleri yolculukla karşılaştırılır, bu yüzden 0'dan büyük bir yolculuk fiyatı verin.</translation>
    </message>
    <message>
      <source>What makes one plan better than another.</source>
      <translation>Bir planı diğerinden daha iyi yapan şey.</translation>
    </message>
    <message>
      <source>If you choose none, the aim is “Most demand covered” when you give a service distance, and “Least total distance” when you do not.</source>
      <translation>Hiçbirini seçmezseniz amaç, hizmet mesafesi verdiğinizde “En çok talebi kapsa”, vermediğinizde “En az toplam mesafe” olur.</translation>
    </message>
    <message>
      <source>Aim</source>
      <translation>Amaç</translation>
    </message>
    <message>
      <source>Service distance, in metres (minutes for the fastest route or over terrain)</source>
      <translation>Hizmet mesafesi, metre (en hızlı rota ya da arazi için dakika)</translation>
    </message>
    <message>
      <source>Demand within this distance or time of its center counts as covered. The aims “Most demand covered” and “Most visits” need it. With any other aim, the coverage is only reported. With a travel matrix or planar distances, it is in their unit.</source>
      <translation>Merkezine bu mesafe ya da süre içinde olan talep kapsanmış sayılır. “En çok talebi kapsa” ve “En çok ziyaret” amaçları için gereklidir. Diğer amaçlarda kapsama yalnızca bildirilir. Yolculuk matrisi ya da düzlemsel mesafelerle onların birimindedir.</translation>
    </message>
    <message>
      <source>Capacity of each site</source>
      <translation>Her yerin kapasitesi</translation>
    </message>
    <message>
      <source>The field with the capacity of a center on each candidate site. Where it is NULL, “Capacity of each center” applies.</source>
      <translation>Her aday yerdeki merkezin kapasitesini tutan alan. NULL olduğu yerde “Her merkezin kapasitesi” geçerlidir.</translation>
    </message>
    <message>
      <source>Load</source>
      <translation>Yük</translation>
    </message>
    <message>
      <source>The field with how much capacity each demand feature uses, if that differs from its weight. For example, the weight may be deliveries and the load pallets.</source>
      <translation>Her talep objesinin ne kadar kapasite kullandığını tutan alan; bu, ağırlığından farklıysa. Örneğin ağırlık teslimat sayısı, yük ise palet sayısı olabilir.</translation>
    </message>
    <message>
      <source>When capacity is short</source>
      <translation>Kapasite yetmezse</translation>
    </message>
    <message>
      <source>What to do if the centers cannot hold all the demand. “Refuse” stops the run and says how much capacity is missing. “Serve as much as fits” shows who is left out, and where a new center helps most.</source>
      <translation>Merkezler tüm talebi alamazsa ne yapılacağı. “Reddet” çalıştırmayı durdurur ve ne kadar kapasitenin eksik olduğunu söyler. “Sığdığı kadarına hizmet ver” kimin dışarıda kaldığını ve yeni bir merkezin en çok nerede işe yarayacağını gösterir.</translation>
    </message>
    <message>
      <source>Capacity of each center</source>
      <translation>Her merkezin kapasitesi</translation>
    </message>
    <message>
      <source>The most demand that one center can serve, in the unit of the demand weight. It applies to new and existing centers alike.</source>
      <translation>Bir merkezin hizmet verebileceği en çok talep, talep ağırlığının biriminde. Hem yeni hem mevcut merkezler için geçerlidir.</translation>
    </message>
    <message>
      <source>Capacity of existing facilities</source>
      <translation>Mevcut tesislerin kapasitesi</translation>
    </message>
    <message>
      <source>The field with the capacity of each existing facility. Where it is NULL, “Capacity of each center” applies.</source>
      <translation>Her mevcut tesisin kapasitesini tutan alan. NULL olduğu yerde “Her merkezin kapasitesi” geçerlidir.</translation>
    </message>
    <message>
      <source>Backup distance</source>
      <translation>Yedek mesafesi</translation>
    </message>
    <message>
      <source>Demand counts as backed up if a second center is within this distance or time, for when the nearest is busy. It has the same unit as the service distance. The aim “Most demand covered” then also tries to back demand up. With any other aim, the backup is only reported.</source>
      <translation>En yakın merkez meşgulken kullanılacak ikinci bir merkez bu mesafe ya da süre içindeyse talep yedekli sayılır. Birimi hizmet mesafesininkiyle aynıdır. “En çok talebi kapsa” amacı o zaman talebi yedeklemeye de çalışır. Diğer amaçlarda yedek yalnızca bildirilir.</translation>
    </message>
    <message>
      <source>Worth of a backup</source>
      <translation>Yedeğin değeri</translation>
    </message>
    <message>
      <source>How much a backup counts in the aim “Most demand covered”. With 0.5, giving two people a second center is as good as covering one more person.</source>
      <translation>“En çok talebi kapsa” amacında yedeğin ne kadar sayıldığı. 0,5 ise iki kişiye ikinci bir merkez sağlamak, bir kişiyi daha kapsamak kadar iyidir.</translation>
    </message>
    <message>
      <source>Cost of a new center</source>
      <translation>Yeni bir merkezin maliyeti</translation>
    </message>
    <message>
      <source>What a new center costs over the period that the demand is counted for, such as a year. You must also give a price of travel.</source>
      <translation>Talebin sayıldığı dönemde, örneğin bir yılda, yeni bir merkezin maliyeti. Yolculuk fiyatını da vermeniz gerekir.</translation>
    </message>
    <message>
      <source>Cost of each site</source>
      <translation>Her yerin maliyeti</translation>
    </message>
    <message>
      <source>The field with the cost of a center on each candidate site. Where it is NULL, “Cost of a new center” applies.</source>
      <translation>Her aday yerdeki merkezin maliyetini tutan alan. NULL olduğu yerde “Yeni bir merkezin maliyeti” geçerlidir.</translation>
    </message>
    <message>
      <source>Price of travel</source>
      <translation>Yolculuk fiyatı</translation>
    </message>
    <message>
      <source>What it costs when one unit of demand, such as one person, travels one kilometre. If trips are in minutes, it is the cost of one minute. With a travel matrix or planar distances, it is the cost of one of their units.</source>
      <translation>Bir birim talebin, örneğin bir kişinin, bir kilometre yol almasının maliyeti. Yolculuklar dakika cinsindense bir dakikanın maliyetidir. Yolculuk matrisi ya da düzlemsel mesafelerle, onların bir biriminin maliyetidir.</translation>
    </message>
    <message>
      <source>Refuse</source>
      <translation>Reddet</translation>
    </message>
    <message>
      <source>Serve as much as fits</source>
      <translation>Sığdığı kadarına hizmet ver</translation>
    </message>
    <message>
      <source>The expression for “{parameter}” ({id}) gives no value: {cause}</source>
      <translation>“{parameter}” ({id}) ifadesi değer vermiyor: {cause}</translation>
    </message>
    <message>
      <source>“{parameter}” ({id}) must be a number from {least} to {most}, not {value}.</source>
      <translation>“{parameter}” ({id}) {least} ile {most} arasında bir sayı olmalı; verilen değer: {value}.</translation>
    </message>
    <message>
      <source>{expression} is NULL.</source>
      <translation>{expression} NULL.</translation>
    </message>
    <message>
      <source>Trips are straight lines unless you say how people travel. You can give roads, such as an OpenStreetMap layer, a friction raster for travel over terrain, or a travel matrix of your own.</source>
      <translation>İnsanların nasıl yolculuk ettiğini belirtmezseniz yolculuklar kuş uçuşudur. OpenStreetMap katmanı gibi yollar, arazide yolculuk için bir sürtünme rasterı ya da kendi yolculuk matrisinizi verebilirsiniz.</translation>
    </message>
    <message>
      <source>The field that identifies each demand feature in the travel matrix. Without it, QGIS's feature id is used.</source>
      <translation>Her talep objesini yolculuk matrisinde tanımlayan alan. Verilmezse QGIS'in obje kimliği kullanılır.</translation>
    </message>
    <message>
      <source>The value that the direction field has for such roads. Forward is the direction in which a line was drawn.</source>
      <translation>Yön alanının böyle yollar için aldığı değer. İleri yön, çizginin çizildiği yöndür.</translation>
    </message>
    <message>
      <source>Roads</source>
      <translation>Yollar</translation>
    </message>
    <message>
      <source>Trips follow these lines. A layer from OpenStreetMap, OSMnx or Overture needs no further settings. Without roads, trips are straight lines.</source>
      <translation>Yolculuklar bu çizgileri izler. OpenStreetMap, OSMnx ya da Overture katmanı başka ayar gerektirmez. Yol yoksa yolculuklar kuş uçuşudur.</translation>
    </message>
    <message>
      <source>Travel by</source>
      <translation>Ulaşım türü</translation>
    </message>
    <message>
      <source>Decides which roads are usable, whether one-way streets apply, and the speed.</source>
      <translation>Hangi yolların kullanılabileceğini, tek yönlerin geçerli olup olmadığını ve hızı belirler.</translation>
    </message>
    <message>
      <source>Route</source>
      <translation>Rota</translation>
    </message>
    <message>
      <source>Whether people take the shortest or the fastest route. With the fastest, the service distance and all distances in the results are in minutes.</source>
      <translation>İnsanların en kısa rotayı mı, en hızlı rotayı mı izlediği. En hızlı rotada hizmet mesafesi ve sonuçlardaki tüm mesafeler dakika cinsindendir.</translation>
    </message>
    <message>
      <source>Friction raster, in minutes per metre</source>
      <translation>Sürtünme rasterı, metre başına dakika</translation>
    </message>
    <message>
      <source>Use this instead of roads. Each cell holds the minutes that it takes to travel one metre there, and NoData cannot be crossed. Trips take the quickest way, and all distances are then in minutes. The Malaria Atlas Project's friction surfaces work as they are.</source>
      <translation>Bunu yollar yerine kullanın. Her hücre, orada bir metre gitmenin kaç dakika sürdüğünü tutar; NoData geçilemez. Yolculuklar en hızlı yolu izler ve tüm mesafeler dakika cinsinden olur. Malaria Atlas Project'in sürtünme yüzeyleri oldukları gibi çalışır.</translation>
    </message>
    <message>
      <source>Demand id</source>
      <translation>Talep kimliği</translation>
    </message>
    <message>
      <source>Your own travel matrix</source>
      <translation>Kendi yolculuk matrisiniz</translation>
    </message>
    <message>
      <source>Both roads and a friction raster are given. Keep one. To travel on and off the roads, burn their speeds into the raster.</source>
      <translation>Hem yollar hem de bir sürtünme rasterı verildi. Yalnızca birini verin. Hem yolda hem yol dışında yolculuk için yolların hızlarını rastera işleyin.</translation>
    </message>
    <message>
      <source>Both a friction raster and a travel matrix are given. Keep one.</source>
      <translation>Hem bir sürtünme rasterı hem de bir yolculuk matrisi verildi. Yalnızca birini verin.</translation>
    </message>
    <message>
      <source>Both roads and a travel matrix are given. Keep one.</source>
      <translation>Hem yollar hem de yolculuk matrisi verilmiş. Birini bırakın.</translation>
    </message>
    <message>
      <source>Barriers close roads, and neither straight lines nor a travel matrix can go round them. Give a layer of roads (NETWORK) or a friction raster (FRICTION), or leave the barriers out.</source>
      <translation>Engeller yolları kapatır; ne kuş uçuşu çizgiler ne de yolculuk matrisi onların çevresinden dolaşabilir. Bir yol katmanı (NETWORK) ya da sürtünme rasterı (FRICTION) verin veya engelleri çıkarın.</translation>
    </message>
    <message>
      <source>A travel matrix knows only the places that it lists, so new centers need candidate sites. Choose their layer, or use roads.</source>
      <translation>Yolculuk matrisi yalnızca listelediği yerleri bilir, bu yüzden yeni merkezler için aday yerler gerekir. Katmanlarını seçin ya da yolları kullanın.</translation>
    </message>
    <message>
      <source>The fastest route needs roads. Choose their layer, or the shortest route.</source>
      <translation>En hızlı rota için yollar gerekir. Katmanlarını ya da en kısa rotayı seçin.</translation>
    </message>
    <message>
      <source>The default speed is 0, so nobody would arrive. Raise it, or leave it unset.</source>
      <translation>Varsayılan hız 0, bu yüzden kimse varamaz. Artırın ya da boş bırakın.</translation>
    </message>
    <message>
      <source>Values for the directions are given, but no field that holds them. Choose it as “Direction field” (DIRECTION_FIELD), or clear the values.</source>
      <translation>Yön değerleri verilmiş, ancak onları içeren alan verilmemiş. Alanı “Yön alanı” (DIRECTION_FIELD) olarak seçin ya da değerleri silin.</translation>
    </message>
    <message>
      <source>The traffic factor is 0, so driving would take no time. Raise it, or set it to 1.</source>
      <translation>Trafik çarpanı 0, bu yüzden sürüş hiç zaman almaz. Artırın ya da 1 yapın.</translation>
    </message>
    <message>
      <source>Value for forward only</source>
      <translation>Yalnızca ileri yön değeri</translation>
    </message>
    <message>
      <source>Value for backward only</source>
      <translation>Yalnızca geri yön değeri</translation>
    </message>
    <message>
      <source>Value for both ways</source>
      <translation>İki yön değeri</translation>
    </message>
    <message>
      <source>Driving</source>
      <translation>Araçla</translation>
    </message>
    <message>
      <source>Walking</source>
      <translation>Yürüyerek</translation>
    </message>
    <message>
      <source>Cycling</source>
      <translation>Bisikletle</translation>
    </message>
    <message>
      <source>Shortest, in metres</source>
      <translation>En kısa, metre</translation>
    </message>
    <message>
      <source>Fastest, in minutes</source>
      <translation>En hızlı, dakika</translation>
    </message>
    <message>
      <source>Traffic factor</source>
      <translation>Trafik çarpanı</translation>
    </message>
    <message>
      <source>Driving times assume empty roads, and are multiplied by this factor. Trips in a city often take 1.5 to 2 times as long. Walking and ferries are not slowed.</source>
      <translation>Sürüş süreleri boş yollar içindir ve bu çarpanla çarpılır. Kentte yolculuklar çoğu zaman 1,5 ile 2 kat uzun sürer. Yürüyüş ve feribotlar yavaşlamaz.</translation>
    </message>
    <message>
      <source>Routes may take the ferries in the road layer, with ten minutes' wait for each.</source>
      <translation>Rotalar yol katmanındaki feribotları, her biri için on dakika bekleyerek kullanabilir.</translation>
    </message>
    <message>
      <source>Barriers</source>
      <translation>Engeller</translation>
    </message>
    <message>
      <source>Lines or polygons, such as a flood or a bridge under repair. Roads, and the cells of a friction raster, are closed where they touch one.</source>
      <translation>Sel ya da onarımdaki bir köprü gibi çizgiler ya da çokgenler. Yollar ve sürtünme rasterının hücreleri bunlara değdikleri yerde kapanır.</translation>
    </message>
    <message>
      <source>Use this instead of roads. It is a table of distances or times, with a row for each pair of a demand feature and a facility or candidate site. A pair that is missing or NULL has no route. A table with a row for each demand feature and a column for each site also works.</source>
      <translation>Bunu yollar yerine kullanın. Her talep objesi ile tesis ya da aday yer çifti için bir satırı olan mesafe ya da süre tablosudur. Eksik ya da NULL olan çiftin rotası yoktur. Her talep objesi için bir satırı ve her yer için bir sütunu olan tablo da olur.</translation>
    </message>
    <message>
      <source>Matrix field of the demand</source>
      <translation>Matrisin talep alanı</translation>
    </message>
    <message>
      <source>Holds the demand ids. By default FROM_ID.</source>
      <translation>Talep kimliklerini tutar. Varsayılanı FROM_ID.</translation>
    </message>
    <message>
      <source>Matrix field of the centers</source>
      <translation>Matrisin merkez alanı</translation>
    </message>
    <message>
      <source>Holds the names of the facilities and sites. By default TO_ID.</source>
      <translation>Tesislerin ve yerlerin adlarını tutar. Varsayılanı TO_ID.</translation>
    </message>
    <message>
      <source>Matrix field of the cost</source>
      <translation>Matrisin maliyet alanı</translation>
    </message>
    <message>
      <source>Holds a distance, a time or a price. By default COST.</source>
      <translation>Mesafe, süre ya da fiyat tutar. Varsayılanı COST.</translation>
    </message>
    <message>
      <source>Who travels</source>
      <translation>Yolculuğu yapan</translation>
    </message>
    <message>
      <source>The direction of the trips, which matters on one-way streets. Patients travel to a clinic, but an ambulance travels from its station.</source>
      <translation>Yolculukların yönü; tek yönlü sokaklarda önemlidir. Hastalar kliniğe gider, ambulans ise istasyonundan çıkar.</translation>
    </message>
    <message>
      <source>Direction field</source>
      <translation>Yön alanı</translation>
    </message>
    <message>
      <source>The field that marks one-way streets, if the roads have no OpenStreetMap tags. Give its values below. If you do not, yes means forward only, -1 backward only, and no both ways.</source>
      <translation>Yolların OpenStreetMap etiketleri yoksa tek yönlü sokakları belirten alan. Değerlerini aşağıda verin. Vermezseniz yes yalnızca ileri, -1 yalnızca geri, no iki yön demektir.</translation>
    </message>
    <message>
      <source>Speed field</source>
      <translation>Hız alanı</translation>
    </message>
    <message>
      <source>The field with the actual speed on each road, in km/h or written like 30 mph. It is used instead of any speed limit.</source>
      <translation>Her yoldaki gerçek hızı, km/sa olarak ya da 30 mph gibi yazılmış biçimde tutan alan. Hız sınırının yerine kullanılır.</translation>
    </message>
    <message>
      <source>Default speed, in km/h</source>
      <translation>Varsayılan hız, km/sa</translation>
    </message>
    <message>
      <source>The speed on roads that have none of their own. If it is not set, the speed depends on the road's OpenStreetMap class. Without a class it is 50 for driving, 5 for walking and 15 for cycling.</source>
      <translation>Kendi hızı olmayan yollardaki hız. Ayarlanmazsa hız, yolun OpenStreetMap sınıfına bağlıdır. Sınıf yoksa araçla 50, yürüyerek 5, bisikletle 15'tir.</translation>
    </message>
    <message>
      <source>Gap between roads, in metres</source>
      <translation>Yollar arası boşluk, metre</translation>
    </message>
    <message>
      <source>Closes small gaps in the road layer: a line that ends within this distance of another is joined to it.</source>
      <translation>Yol katmanındaki küçük boşlukları kapatır: başka bir çizgiye bu mesafe içinde biten çizgi ona bağlanır.</translation>
    </message>
    <message>
      <source>Farthest from a road, in metres</source>
      <translation>Yola en büyük uzaklık, metre</translation>
    </message>
    <message>
      <source>Demand that is farther than this from every usable road gets no center. Over terrain, the same holds for the distance to the nearest cell that can be crossed.</source>
      <translation>Kullanılabilir her yola bundan daha uzak olan talebin merkezi olmaz. Arazide aynısı, geçilebilen en yakın hücreye uzaklık için geçerlidir.</translation>
    </message>
    <message>
      <source>Use ferries</source>
      <translation>Feribotları kullan</translation>
    </message>
    <message>
      <source>Travel by road</source>
      <translation>Yol ağıyla yolculuk</translation>
    </message>
    <message>
      <source>Road details</source>
      <translation>Yol ayrıntıları</translation>
    </message>
    <message>
      <source>Travel over terrain</source>
      <translation>Arazide yolculuk</translation>
    </message>
    <message>
      <source>The demand, to the center</source>
      <translation>Talep, merkeze</translation>
    </message>
    <message>
      <source>The center, to the demand</source>
      <translation>Merkez, talebe</translation>
    </message>
    <message>
      <source>Candidate sites of “{layer}” dropped for lying outside the allowed area or in the excluded one: {count} of {total}.</source>
      <translation>“{layer}” katmanında, izin verilen alanın dışında ya da dışlanan alanda kaldığı için elenen aday yerler: {total} yerden {count} tanesi.</translation>
    </message>
    <message>
      <source>Some proposed centers of “{layer}” lie outside the allowed area or in the excluded one: {names}. They are judged as given. The best plan keeps to the areas, so it may be worse.</source>
      <translation>“{layer}” katmanında önerilen bazı merkezler izin verilen alanın dışında ya da dışlanan alanda: {names}. Verildikleri gibi değerlendirilirler. En iyi plan alanlara uyduğu için daha kötü olabilir.</translation>
    </message>
    <message>
      <source>Some polygons of {layers} cannot be mended, or reach past what a CRS can show. Run “Fix geometries”, clip them to the study area, and reproject them to the demand's CRS.</source>
      <translation>{layers} içindeki bazı çokgenler onarılamıyor ya da bir KRS'nin gösterebildiği alanın dışına taşıyor. “Geometrileri düzelt”i çalıştırın, çokgenleri çalışma alanına kırpın ve talebin KRS'sine dönüştürün.</translation>
    </message>
    <message>
      <source>The allowed area “{layer}” has no polygons, so a new center has nowhere to go. Check the layer, its filter and its selection.</source>
      <translation>İzin verilen alan “{layer}” hiç çokgen içermiyor; yeni bir merkezin konacağı yer yok. Katmanı, filtresini ve seçimini denetleyin.</translation>
    </message>
    <message>
      <source>Layer “{layer}” has no polygons, so it excludes nothing.</source>
      <translation>“{layer}” katmanında çokgen yok; bu yüzden hiçbir yeri dışlamıyor.</translation>
    </message>
    <message>
      <source>No ground is left for a new center by {layers}. Check that the allowed and the excluded area are not swapped or the same, and their CRS.</source>
      <translation>{layers} yeni bir merkeze hiç yer bırakmıyor. İzin verilen ve dışlanan alanların karışmadığını ya da aynı olmadığını ve KRS'lerini denetleyin.</translation>
    </message>
    <message>
      <source>Layer “{layer}” has points, but barriers must be lines or polygons. Run “Buffer” on them, wide enough to cover the road, and use the result.</source>
      <translation>“{layer}” katmanında noktalar var, ancak engeller çizgi ya da çokgen olmalıdır. Noktalara yolu örtecek genişlikte “Tampon” uygulayın ve sonucu kullanın.</translation>
    </message>
    <message>
      <source>Raster “{layer}” has {count} cells, and the limit is {most}. Cut out the study area with “Clip raster by extent”.</source>
      <translation>“{layer}” rasterinde {count} hücre var, sınır ise {most}. Çalışma alanını “Rasteri kapsama göre kırp” ile kesin.</translation>
    </message>
    <message>
      <source>Band 1 of raster “{layer}” is 0 or NoData in every cell, so there is no demand to serve.</source>
      <translation>“{layer}” rasterinin 1. bandı her hücrede 0 ya da NoData, yani hizmet verilecek talep yok.</translation>
    </message>
    <message>
      <source>Raster “{layer}” must hold counts, which cannot be negative or infinite, but it has {value} at ({x}, {y}). If that value means no data, declare it under “Transparency” in the layer's properties, or with “Translate (convert format)”.</source>
      <translation>“{layer}” rasteri, eksi ya da sonsuz olamayacak sayımlar içermeli, ama ({x}, {y}) konumunda {value} var. Bu değer veri yok anlamına geliyorsa, onu katman özelliklerinde “Saydamlık” altında ya da “Çevir (biçim dönüştür)” ile belirtin.</translation>
    </message>
    <message>
      <source>Raster “{layer}” has more than {most} inhabited cells, which is the limit. Clip it, or make larger cells with “Warp (reproject)” and the resampling method Sum.</source>
      <translation>“{layer}” rasterinde sınır olan {most} sayısından fazla yerleşik hücre var. Onu kırpın ya da “Çarpıt (yeniden projeksiyonla)” ve Toplam yeniden örnekleme yöntemiyle hücreleri büyütün.</translation>
    </message>
    <message>
      <source>Layer “{layer}” has no features with a location, so there is no demand to serve. Check its filter, its selection and its coordinates.</source>
      <translation>“{layer}” katmanında konumu olan obje yok; yani karşılanacak talep yok. Filtresini, seçimini ve koordinatlarını denetleyin.</translation>
    </message>
    <message>
      <source>Field “{field}” of layer “{layer}” is 0 or NULL for every feature, so there is no demand to serve. Choose another weight field, or none.</source>
      <translation>“{layer}” katmanının “{field}” alanı her objede 0 veya NULL; yani karşılanacak talep yok. Başka bir ağırlık alanı seçin veya hiç seçmeyin.</translation>
    </message>
    <message>
      <source>The load field “{field}” of layer “{layer}” is 0 or NULL for every feature, so no center would ever fill up. Choose another load field, or none to use the weights.</source>
      <translation>“{layer}” katmanının “{field}” yük alanı her objede 0 ya da NULL; bu yüzden hiçbir merkez dolmaz. Başka bir yük alanı seçin ya da ağırlıkları kullanmak için hiç seçmeyin.</translation>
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
      <source>Features with a NULL load in field “{field}”: {count}. They use no capacity.</source>
      <translation>“{field}” alanında yükü NULL olan obje sayısı: {count}. Bunlar kapasite kullanmaz.</translation>
    </message>
    <message>
      <source>No demand lies in any zone of “{layer}”. Check that the zones are of the same area, and their CRS.</source>
      <translation>“{layer}” katmanının hiçbir bölgesinde talep yok. Bölgelerin aynı yöreye ait olduğunu ve KRS'lerini denetleyin.</translation>
    </message>
    <message>
      <source>Layer “{layer}” has no polygons, so there are no zones. Check the layer, its filter and its selection.</source>
      <translation>“{layer}” katmanında poligon yok, yani bölge de yok. Katmanı, filtresini ve seçimini denetleyin.</translation>
    </message>
    <message>
      <source>Zones of “{layer}” overlap where there is a demand of {demand} ({share}). It counts once, in the smallest of those zones.</source>
      <translation>“{layer}” bölgeleri, {demand} talebin ({share}) bulunduğu yerde üst üste biniyor. Bu talep bir kez, o bölgelerin en küçüğünde sayılır.</translation>
    </message>
    <message>
      <source>A demand of {demand} ({share}) lies in no zone of “{layer}”, and forms a group of its own.</source>
      <translation>{demand} talep ({share}) “{layer}” katmanının hiçbir bölgesinde değil ve ayrı bir grup oluşturuyor.</translation>
    </message>
    <message>
      <source>Features of “{layer}” that share a name count as one zone: {names}. To keep them apart, name the zones by a field of codes.</source>
      <translation>“{layer}” katmanında aynı adı taşıyan objeler tek bölge sayılır: {names}. Ayrı tutmak için bölgeleri bir kod alanıyla adlandırın.</translation>
    </message>
    <message>
      <source>Field “{field}” of layer “{layer}” is ambiguous: {faults}, where the mark could be for thousands or for decimals. Write the numbers without a thousands separator, and with one decimal mark throughout the file.</source>
      <translation>“{layer}” katmanının “{field}” alanı belirsiz: {faults}; işaret binlik ya da ondalık ayırıcı olabilir. Sayıları binlik ayırıcı olmadan ve dosya boyunca tek bir ondalık işaretiyle yazın.</translation>
    </message>
    <message>
      <source>Field “{field}” of layer “{layer}” must hold numbers of 0 or more, written like 12 or 1.5, but {faults}. Correct those values or filter the features out.</source>
      <translation>“{layer}” katmanının “{field}” alanı, 12 veya 1.5 biçiminde yazılmış, 0 veya daha büyük sayılar içermeli; oysa bulunanlar: {faults}. Bu değerleri düzeltin veya objeleri filtreyle çıkarın.</translation>
    </message>
    <message>
      <source>Field “{field}” of layer “{layer}” is ambiguous: {faults}, where the point could be for thousands or for decimals. Write thousands without a separator, or give the decimals a fourth digit, as in 1.3500.</source>
      <translation>“{layer}” katmanının “{field}” alanı belirsiz: {faults}; nokta binlik ya da ondalık ayırıcı olabilir. Binleri ayırıcı olmadan yazın ya da ondalıklara 1.3500 gibi dördüncü bir basamak ekleyin.</translation>
    </message>
    <message>
      <source>feature {id} has “{value}”</source>
      <translation>obje {id} için “{value}”</translation>
    </message>
    <message>
      <source>“{layer}” is a table without geometry, and without columns named like lon and lat. {cause}</source>
      <translation>“{layer}” geometrisi olmayan bir tablo ve lon ile lat gibi adlandırılmış sütunları yok. {cause}</translation>
    </message>
    <message>
      <source>Its first line gives the columns {columns}. If that is not the header, delete the title or the empty lines above the header.</source>
      <translation>İlk satırı şu sütunları veriyor: {columns}. Başlık satırı bu değilse üstündeki başlığı ya da boş satırları silin.</translation>
    </message>
    <message>
      <source>Table “{layer}” has several columns of longitude or latitude: {columns}. Keep one pair, or choose one with “Create points layer from table”.</source>
      <translation>“{layer}” tablosunda birden çok boylam ya da enlem sütunu var: {columns}. Bir çift bırakın ya da “Tablodan nokta katmanı oluştur” ile birini seçin.</translation>
    </message>
    <message>
      <source>Table “{layer}” has columns x and y, which is ambiguous: they could be in any CRS. If they are longitude and latitude, name them lon and lat. Otherwise run “Create points layer from table”, or give qgis_process delimitedtext://file:///path/to/file.csv?xField=x&amp;yField=y&amp;crs=EPSG:…</source>
      <translation>“{layer}” tablosunda x ve y sütunları var, bu da belirsiz: herhangi bir KRS'de olabilirler. Boylam ve enlemseler adlarını lon ve lat yapın. Değilse “Tablodan nokta katmanı oluştur” aracını çalıştırın ya da qgis_process'e şunu verin: delimitedtext://file:///path/to/file.csv?xField=x&amp;yField=y&amp;crs=EPSG:…</translation>
    </message>
    <message>
      <source>Column “{column}” of table “{layer}” must hold decimal degrees, such as -73.98, but feature {id} has “{value}”. Correct or empty that cell.</source>
      <translation>“{layer}” tablosunun “{column}” sütunu -73.98 gibi ondalık dereceler içermeli, ancak obje {id} için “{value}” yazıyor. O hücreyi düzeltin ya da boşaltın.</translation>
    </message>
    <message>
      <source>It was read with the wrong separator: the header “{header}” is separated by {separator}.</source>
      <translation>Yanlış ayırıcıyla okundu: “{header}” başlığının ayırıcısı {separator}.</translation>
    </message>
    <message>
      <source>tabs</source>
      <translation>sekme</translation>
    </message>
    <message>
      <source>For a travel matrix, each feature of layer “{layer}” needs an id or name of its own, but some are repeated or missing: {ids}. Correct them or choose another field.</source>
      <translation>Yolculuk matrisi için “{layer}” katmanındaki her objenin kendine özgü bir kimliği ya da adı olmalı, ancak bazıları yineleniyor ya da eksik: {ids}. Bunları düzeltin ya da başka bir alan seçin.</translation>
    </message>
    <message>
      <source>QGIS cannot read “{file}”: it is empty, damaged or no vector format.</source>
      <translation>QGIS “{file}” dosyasını okuyamıyor: boş, bozuk ya da vektör biçiminde değil.</translation>
    </message>
    <message>
      <source>“{file}” holds several layers: {layers}. Name one, as in {example}, or join them with “Merge vector layers”.</source>
      <translation>“{file}” birden çok katman içeriyor: {layers}. {example} örneğindeki gibi birini belirtin ya da “Vektör katmanları birleştir” ile birleştirin.</translation>
    </message>
    <message>
      <source>{layer} takes a vector layer, but a raster is given. Give it as {raster} instead.</source>
      <translation>{layer} bir vektör katmanı alır, ama raster verilmiş. Onu {raster} olarak verin.</translation>
    </message>
    <message>
      <source>QGIS cannot read a layer “{layer}” from “{file}”.</source>
      <translation>QGIS “{file}” dosyasından “{layer}” adlı bir katman okuyamıyor.</translation>
    </message>
    <message>
      <source>QGIS cannot read “{file}”, because it finds no column “{column}”. {cause}</source>
      <translation>QGIS “{file}” dosyasını okuyamıyor, çünkü “{column}” sütununu bulamıyor. {cause}</translation>
    </message>
    <message>
      <source>QGIS leaves out rows of “{layer}” because it cannot read their coordinates. Rows left out: {count}. Correct or delete them, or load the file with the right delimiter and decimal separator. To go on without them, export the layer first.</source>
      <translation>QGIS, koordinatlarını okuyamadığı için “{layer}” dosyasının bazı satırlarını atlıyor. Atlanan satır sayısı: {count}. Bunları düzeltin veya silin ya da dosyayı doğru ayırıcı ve ondalık işaretiyle yükleyin. Onlarsız devam etmek için önce katmanı dışa aktarın.</translation>
    </message>
    <message>
      <source>QGIS cannot read layer “{layer}”. Check its data source.</source>
      <translation>QGIS “{layer}” katmanını okuyamıyor. Veri kaynağını denetleyin.</translation>
    </message>
    <message>
      <source>Feature {id} of layer “{layer}” has an invalid geometry, and this input is set to stop at one. Run “Fix geometries”, or change the input's advanced options.</source>
      <translation>“{layer}” katmanındaki obje {id} geçersiz bir geometriye sahip ve bu girdi böyle bir durumda duracak şekilde ayarlı. “Geometrileri düzelt” aracını çalıştırın ya da girdinin gelişmiş seçeneklerini değiştirin.</translation>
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
      <source>Layer “{layer}” cannot be read in full, so its file may be cut off or damaged. Download or export it again. GDAL says: {message}</source>
      <translation>“{layer}” katmanı sonuna kadar okunamıyor; dosyası yarım ya da bozuk olabilir. Yeniden indirin ya da dışa aktarın. GDAL'ın iletisi: {message}</translation>
    </message>
    <message>
      <source>Line {line} of “{file}” has a NUL character, so the file is damaged. Export it again, or delete that character in a text editor.</source>
      <translation>“{file}” dosyasının {line}. satırında NUL karakteri var, yani dosya bozuk. Yeniden dışa aktarın ya da o karakteri bir metin düzenleyicide silin.</translation>
    </message>
    <message>
      <source>“{file}” is not UTF-8 text, as line {line} shows. Save it as “CSV UTF-8”, or load it with “Add Delimited Text Layer” and choose its encoding there, such as windows-1252 or UTF-16.</source>
      <translation>“{file}” UTF-8 metni değil; {line}. satır bunu gösteriyor. Dosyayı “CSV UTF-8” olarak kaydedin ya da “Ayrılmış Metin Katmanı Ekle” ile yükleyip kodlamasını orada seçin, örneğin windows-1254 ya da UTF-16.</translation>
    </message>
    <message>
      <source>“{file}” cannot be opened.</source>
      <translation>“{file}” açılamıyor.</translation>
    </message>
    <message>
      <source>Line {line} of “{file}” has a quotation mark that is not closed, or stands inside a value: {text}. Rows would be lost. Delete the mark, or put quotation marks around the whole value and double those inside it.</source>
      <translation>“{file}” dosyasının {line}. satırında kapatılmamış ya da bir değerin içinde duran bir tırnak işareti var: {text}. Satırlar kaybolurdu. İşareti silin ya da değerin tamamını tırnak içine alıp içindeki tırnakları ikişer kez yazın.</translation>
    </message>
    <message>
      <source>Line {line} of “{file}” has {count} cells, but the header has {width}: {text}. Write numbers without a thousands separator, and put quotation marks around a value that holds the file's separator.</source>
      <translation>“{file}” dosyasının {line}. satırında {count} hücre var, oysa başlıkta {width} var: {text}. Sayıları binlik ayırıcı olmadan yazın ve dosyanın ayırıcısını içeren değeri tırnak içine alın.</translation>
    </message>
    <message>
      <source>Layer “{layer}” has no competitor, or none with a size above 0, so the chain has the whole market wherever it builds. Check the layer and its filter, or use “Locate facilities” with the aim “Most visits”.</source>
      <translation>“{layer}” katmanında rakip yok ya da hiçbirinin büyüklüğü 0'ın üzerinde değil; zincir nereye kurarsa kursun tüm pazara sahip olur. Katmanı ve filtresini denetleyin ya da “Tesis yeri seç” aracını “En çok ziyaret” amacıyla kullanın.</translation>
    </message>
    <message>
      <source>Among own, rival and new stores, one kind has sizes up to {small} and another from {large}. Check that all are in one unit. Without size fields, today's stores are 1.</source>
      <translation>Kendi, rakip ve yeni mağazalardan bir türün büyüklüğü en çok {small}, bir diğerininki en az {large}. Hepsinin aynı birimde olduğunu denetleyin. Büyüklük alanı yoksa bugünkü mağazalar 1 sayılır.</translation>
    </message>
    <message>
      <source>Every own store has a competitor of “{layer}” on the same spot. If that layer holds your own stores too, filter them out, or they compete with themselves.</source>
      <translation>Kendi mağazalarınızın her biriyle aynı noktada “{layer}” katmanından bir rakip var. Bu katman kendi mağazalarınızı da içeriyorsa onları filtreleyin, yoksa kendileriyle rekabet ederler.</translation>
    </message>
    <message>
      <source>Stores of “{layer}” without a size: {count}. They count as the median size, {size}: {names}.</source>
      <translation>“{layer}” katmanında büyüklüğü olmayan mağazalar: {count}. Ortanca büyüklükte ({size}) sayılırlar: {names}.</translation>
    </message>
    <message>
      <source>Stores of “{layer}” with a size of 0: {count}. They draw nothing: {names}.</source>
      <translation>“{layer}” katmanında büyüklüğü 0 olan mağazalar: {count}. Hiçbir şey çekmezler: {names}.</translation>
    </message>
    <message>
      <source>Raster “{layer}” is not in a file. Export it as a GeoTIFF, and choose that.</source>
      <translation>“{layer}” rasteri bir dosyada değil. Onu GeoTIFF olarak dışa aktarın ve o dosyayı seçin.</translation>
    </message>
    <message>
      <source>Raster “{layer}” does not say where on the map its cells are. Georeference it, or export it as a GeoTIFF with “Warp (reproject)”.</source>
      <translation>“{layer}” rasteri, hücrelerinin haritada nerede olduğunu belirtmiyor. Onu konumlandırın ya da “Çarpıt (yeniden projeksiyonla)” ile GeoTIFF olarak dışa aktarın.</translation>
    </message>
    <message>
      <source>Layer “{layer}” cannot be transformed from {crs} to {target}. Give all layers the same CRS. If it is not a CRS of the Earth, set “Measure distance” to planar too.</source>
      <translation>“{layer}” katmanı {crs} sisteminden {target} sistemine dönüştürülemiyor. Bütün katmanlarda aynı KRS'yi kullanın. Bu bir Dünya KRS'si değilse ayrıca “Mesafe ölçümü” için düzlemsel seçeneğini kullanın.</translation>
    </message>
    <message>
      <source>To transform layer “{layer}” from {crs}, PROJ wants the datum grid {grids} and cannot get it. Connect to the network, install the grid, or start QGIS with PROJ_NETWORK=OFF to do without it.</source>
      <translation>PROJ, “{layer}” katmanını {crs} sisteminden dönüştürmek için {grids} datum gridini istiyor ve alamıyor. Ağa bağlanın, gridi kurun ya da onsuz çalışmak için QGIS'i PROJ_NETWORK=OFF ile başlatın.</translation>
    </message>
    <message>
      <source>The coordinates of layer “{layer}” look like longitude and latitude, but its CRS is {crs}. Set its real CRS, probably EPSG:4326, with “Assign projection”. If they really are planar, set “Measure distance” to planar.</source>
      <translation>“{layer}” katmanının koordinatları boylam ve enleme benziyor, ancak KRS'si {crs}. “Projeksiyon ata” ile gerçek KRS'sini, büyük olasılıkla EPSG:4326'yı atayın. Gerçekten düzlemselse “Mesafe ölçümü” için düzlemsel seçeneğini kullanın.</translation>
    </message>
    <message>
      <source>Table “{layer}” has longitudes or latitudes that are impossible: {features}. Check that the columns are not swapped, and delete any row of totals. For another CRS than WGS 84, run “Create points layer from table”.</source>
      <translation>“{layer}” tablosunda olanaksız boylam ya da enlemler var: {features}. Sütunların yer değiştirmediğini denetleyin ve toplam satırı varsa silin. WGS 84 dışındaki bir KRS için “Tablodan nokta katmanı oluştur” aracını çalıştırın.</translation>
    </message>
    <message>
      <source>Layer “{layer}” has coordinates that are impossible in its CRS, {crs}: {features}. Set its real CRS with “Assign projection”, check that x and y are not swapped, or correct those features.</source>
      <translation>“{layer}” katmanında, KRS'sinde ({crs}) olanaksız koordinatlar var: {features}. “Projeksiyon ata” ile gerçek KRS'sini atayın, x ile y'nin yer değiştirmediğini denetleyin veya bu objeleri düzeltin.</translation>
    </message>
    <message>
      <source>feature {id} at ({x}, {y})</source>
      <translation>({x}, {y}) konumundaki obje {id}</translation>
    </message>
    <message>
      <source>feature {id} at ({position})</source>
      <translation>({position}) konumundaki obje {id}</translation>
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
      <source>Field “{field}” of layer “{layer}” must hold true or false, or 1 or 0, but it has {values}. Correct those values.</source>
      <translation>“{layer}” katmanının “{field}” alanı true ya da false, veya 1 ya da 0 içermeli, ancak şunlar var: {values}. Bu değerleri düzeltin.</translation>
    </message>
    <message>
      <source>Some sites of layer “{layer}” have no opening cost: {names}. Give each one, or set “Cost of a new center” for those without.</source>
      <translation>“{layer}” katmanındaki bazı yerlerin açılış maliyeti yok: {names}. Her birine maliyet verin ya da olmayanlar için “Yeni bir merkezin maliyeti” değerini ayarlayın.</translation>
    </message>
    <message>
      <source>Polygons of “{layer}” with ground far from every road, which counts as uninhabited: {count}. If people live there, give more roads or raise “Farthest from a road”: {features}.</source>
      <translation>“{layer}” katmanında, her yola uzak olduğu için ıssız sayılan bir bölümü bulunan çokgenler: {count}. Orada insanlar yaşıyorsa daha fazla yol verin ya da “Yola en büyük uzaklık” değerini artırın: {features}.</translation>
    </message>
    <message>
      <source>Layer “{layer}” has {count} shapes that are large beside their trips, and the limit is {most}. Solve one region at a time, or let demand count at the centroids (SPREAD).</source>
      <translation>“{layer}” katmanında yolculuklarına göre büyük {count} şekil var; sınır {most}. Her seferinde bir bölgeyi çözün ya da talebi ağırlık merkezlerinde saydırın (SPREAD).</translation>
    </message>
    <message>
      <source>Polygons of “{layer}” with ground that cannot be crossed, which counts as uninhabited: {count}.</source>
      <translation>“{layer}” katmanında, geçilemediği için ıssız sayılan bir bölümü bulunan çokgenler: {count}.</translation>
    </message>
    <message>
      <source>The cells of “{layer}” are so large beside their trips that spreading them takes over {most} points. Solve one region at a time, or let demand count at the centroids (SPREAD).</source>
      <translation>“{layer}” hücreleri yolculuklarına göre o kadar büyük ki, onları yaymak {most} noktadan fazlasını gerektiriyor. Her seferinde tek bir bölge çözün ya da talep ağırlık merkezlerinde sayılsın (SPREAD).</translation>
    </message>
    <message>
      <source>Layer “{layer}” has no CRS, so its positions are unknown. Set one with “Assign projection”. If no layer has a CRS, set “Measure distance” to planar instead.</source>
      <translation>“{layer}” katmanının KRS'si yok; bu yüzden konumları bilinmiyor. “Projeksiyon ata” ile bir KRS atayın. Hiçbir katmanın KRS'si yoksa “Mesafe ölçümü” için düzlemsel seçeneğini kullanın.</translation>
    </message>
    <message>
      <source>Table “{layer}” is read as points in WGS 84, from “{lon}” and “{lat}”.</source>
      <translation>“{layer}” tablosu, “{lon}” ve “{lat}” sütunlarından WGS 84 noktaları olarak okunuyor.</translation>
    </message>
    <message>
      <source>Positions cannot be transformed between raster “{layer}” and the other layers. Check that all are of the same area, and that each has its real CRS.</source>
      <translation>Konumlar “{layer}” rasterı ile öteki katmanlar arasında dönüştürülemiyor. Hepsinin aynı bölgeye ait olduğunu ve her birinin gerçek KRS'sini taşıdığını denetleyin.</translation>
    </message>
    <message>
      <source>Raster “{layer}” has too many cells around the demand and the sites. The limit is {usable} that can be crossed, and {most} in all. Solve one region at a time, filter out features that lie far from the rest, or make the cells larger with “Warp (reproject)”.</source>
      <translation>“{layer}” rasterının talep ve yerler çevresinde çok fazla hücresi var. Sınır {usable} geçilebilir hücre ve toplam {most} hücredir. Her seferinde bir bölgeyi çözün, ötekilerden çok uzaktaki nesneleri filtreleyin ya da “Warp (reproject)” ile hücreleri büyütün.</translation>
    </message>
    <message>
      <source>The values of raster “{layer}” look like speeds: the median is {median}. Friction is in minutes per metre, such as 0.012 for 5 km/h. Convert it in the raster calculator: friction = 0.06 / speed in km/h. Divide minutes per kilometre by 1000, and seconds per metre by 60.</source>
      <translation>“{layer}” rasterının değerleri hıza benziyor: ortanca {median}. Sürtünme metre başına dakikadır; örneğin 5 km/sa için 0.012. Raster hesaplayıcıda dönüştürün: sürtünme = 0.06 / km/sa cinsinden hız. Kilometre başına dakikayı 1000'e, metre başına saniyeyi 60'a bölün.</translation>
    </message>
    <message>
      <source>Matrix “{layer}” gives more than one cost for some pairs: {pairs}. Keep one row for each, for instance with “Statistics by categories”.</source>
      <translation>“{layer}” matrisi bazı çiftler için birden çok maliyet veriyor: {pairs}. Her biri için tek satır bırakın, örneğin “Kategorilere göre istatistikler” ile.</translation>
    </message>
    <message>
      <source>Matrix “{matrix}” has no trips to {names} of layer “{layer}”, though that is the nearest for some of the demand. Add those trips, or filter it out of its layer. If nobody can reach it, give it one row with an empty cost.</source>
      <translation>“{matrix}” matrisinde, talebin bir bölümüne en yakın olduğu halde, “{layer}” katmanındaki {names} için hiç yolculuk yok. O yolculukları ekleyin ya da onu katmanından filtreleyin. Ona kimse ulaşamıyorsa maliyeti boş bir satır ekleyin.</translation>
    </message>
    <message>
      <source>Some competitors of layer “{layer}” have the name or number of an own store or a site elsewhere, so a matrix cannot tell them apart: {names}. Choose name fields that differ.</source>
      <translation>“{layer}” katmanındaki bazı rakipler, başka konumdaki bir kendi mağazanızla ya da yerle aynı adı veya numarayı taşıyor; matris bunları ayırt edemez: {names}. Birbirinden farklı ad alanları seçin.</translation>
    </message>
    <message>
      <source>Some candidate sites have the name of a facility elsewhere, so a matrix cannot tell them apart: {names}. Choose name fields that differ.</source>
      <translation>Bazı aday yerler başka yerdeki bir tesisin adını taşıyor, bu yüzden matris onları ayırt edemez: {names}. Birbirinden farklı ad alanları seçin.</translation>
    </message>
    <message>
      <source>Features of “{layer}” without a row in matrix “{matrix}”, or without any cost: {count}. No demand can travel to them: {names}.</source>
      <translation>“{layer}” katmanında, “{matrix}” matrisinde satırı ya da hiçbir maliyeti olmayan objeler: {count}. Hiçbir talep onlara gidemez: {names}.</translation>
    </message>
    <message>
      <source>The ids in matrix “{matrix}” are ambiguous: they could be the feature numbers of “{layer}”, or its field “{field}”, which has the same numbers in another order. Choose the id or name field that the matrix was made with. If it was made with feature numbers, put $id into a field and choose that.</source>
      <translation>“{matrix}” matrisindeki kimlikler belirsiz: “{layer}” katmanının obje numaraları da olabilir, aynı sayıları başka sırada içeren “{field}” alanı da. Matrisin yapıldığı kimlik ya da ad alanını seçin. Obje numaralarıyla yapıldıysa $id değerini bir alana yazıp onu seçin.</translation>
    </message>
    <message>
      <source>The ids in matrix “{matrix}” are taken to be the feature numbers of “{layer}”. Its field “{field}” has the same numbers in another order, but fits the costs less well. If the matrix was made with that field, choose it.</source>
      <translation>“{matrix}” matrisindeki kimlikler “{layer}” katmanının obje numaraları olarak alındı. Katmanın “{field}” alanı aynı sayıları başka sırada içeriyor, ancak maliyetlere daha az uyuyor. Matris o alanla yapıldıysa onu seçin.</translation>
    </message>
    <message>
      <source>The header of matrix “{layer}”</source>
      <translation>“{layer}” matrisinin başlığı</translation>
    </message>
    <message>
      <source>Field “{field}” of matrix “{layer}”</source>
      <translation>“{layer}” matrisinin “{field}” alanı</translation>
    </message>
    <message>
      <source>{place} has ids that match no single feature: {ids}. The features have {known}. Choose the id and name fields that the matrix was made with, or take those ids out of the matrix.</source>
      <translation>{place}, tek bir objeyle eşleşmeyen kimlikler içeriyor: {ids}. Objelerde şunlar var: {known}. Matrisin yapıldığı kimlik ve ad alanlarını seçin ya da o kimlikleri matristen çıkarın.</translation>
    </message>
    <message>
      <source>{place} has ids that the filter or selection leaves out: {count}.</source>
      <translation>{place}, filtrenin ya da seçimin dışarıda bıraktığı kimlikler içeriyor: {count}.</translation>
    </message>
    <message>
      <source>In matrix “{layer}”, a cost of {cost} or more is taken to mean that there is no route. Pairs with such a cost: {count}.</source>
      <translation>“{layer}” matrisinde {cost} ve üzeri bir maliyet, rota olmadığı anlamında alındı. Böyle maliyeti olan çiftler: {count}.</translation>
    </message>
    <message>
      <source>Matrix “{layer}” has more than {most} pairs, which is the limit. Use a table with a row for each pair, and leave out the longest trips.</source>
      <translation>“{layer}” matrisindeki çift sayısı, sınır olan {most} değerini aşıyor. Her çift için bir satırı olan bir tablo kullanın ve en uzun yolculukları çıkarın.</translation>
    </message>
    <message>
      <source>Layer “{layer}” has more than {most} segments, which is the limit. Cut it to the study area with “Extract/clip by extent”, or filter out the smallest ways.</source>
      <translation>“{layer}” katmanında sınır olan {most} parçadan fazlası var. “Kapsama göre çıkar/kırp” ile çalışma alanına kesin ya da en küçük yolları filtreleyin.</translation>
    </message>
    <message>
      <source>Layer “{layer}” has no lines that this mode of travel may use. Check the layer, its filter and “Travel by”.</source>
      <translation>“{layer}” katmanında bu ulaşım türünün kullanabileceği çizgi yok. Katmanı, filtresini ve “Ulaşım türü” ayarını denetleyin.</translation>
    </message>
    <message>
      <source>The lines of layer “{layer}” cross {crossings} times but meet only {junctions} times, and lines that only cross count as a bridge. Run “Split with lines”, with this layer as both inputs, and use the result.</source>
      <translation>“{layer}” katmanının çizgileri {crossings} kez kesişiyor ama yalnızca {junctions} kez birleşiyor; yalnızca kesişen çizgiler köprü sayılır. İki girdisi de bu katman olacak şekilde “Çizgilerle böl” aracını çalıştırıp sonucu kullanın.</translation>
    </message>
    <message>
      <source>OpenStreetMap roads</source>
      <translation>OpenStreetMap yolları</translation>
    </message>
    <message>
      <source>Geofabrik's OpenStreetMap roads</source>
      <translation>Geofabrik'in OpenStreetMap yolları</translation>
    </message>
    <message>
      <source>OpenStreetMap roads from OSMnx</source>
      <translation>OSMnx'ten gelen OpenStreetMap yolları</translation>
    </message>
    <message>
      <source>Overture segments</source>
      <translation>Overture segmentleri</translation>
    </message>
    <message>
      <source>plain lines</source>
      <translation>yalın çizgiler</translation>
    </message>
    <message>
      <source>who may use a way</source>
      <translation>bir yolu kimlerin kullanabileceği</translation>
    </message>
    <message>
      <source>one-way streets</source>
      <translation>tek yönlü sokaklar</translation>
    </message>
    <message>
      <source>speed limits</source>
      <translation>hız sınırları</translation>
    </message>
    <message>
      <source>surfaces</source>
      <translation>yol yüzeyleri</translation>
    </message>
    <message>
      <source>ferries</source>
      <translation>feribotlar</translation>
    </message>
    <message>
      <source>how far steps, bridges and tunnels reach</source>
      <translation>merdiven, köprü ve tünellerin nereye kadar uzandığı</translation>
    </message>
    <message>
      <source>gates and bollards</source>
      <translation>kapılar ve babalar</translation>
    </message>
    <message>
      <source>Some facilities or sites are over {distance} m from every cell of “{layer}” that can be crossed: {names}. Move them or filter them out, or raise “Farthest from a road”.</source>
      <translation>Bazı tesisler ya da yerler “{layer}” katmanının geçilebilir her hücresine {distance} m'den uzak: {names}. Onları taşıyın, filtreleyin ya da “Yola en büyük uzaklık” değerini artırın.</translation>
    </message>
    <message>
      <source>No demand of layer “{layer}” is within {distance} m of a cell of “{raster}” that can be crossed. Check that the raster is of the same area, that its values are above 0, both layers' CRS, and any barriers.</source>
      <translation>“{layer}” katmanındaki hiçbir talep “{raster}” rasterının geçilebilir bir hücresine {distance} m kadar yakın değil. Rasterın aynı bölgeye ait olduğunu, değerlerinin 0'dan büyük olduğunu, iki katmanın KRS'sini ve varsa engelleri denetleyin.</translation>
    </message>
    <message>
      <source>Trips cost what field “{field}” of “{layer}” says.</source>
      <translation>Yolculukların maliyeti “{layer}” tablosunun “{field}” alanından alınır.</translation>
    </message>
    <message>
      <source>Trips are straight lines.</source>
      <translation>Yolculuklar kuş uçuşudur.</translation>
    </message>
    <message>
      <source>“{name}” of “{layer}”</source>
      <translation>“{layer}” içindeki “{name}”</translation>
    </message>
    <message>
      <source>No demand of layer “{layer}” is within {distance} m of a usable road of “{roads}”. Check that the roads are of the same area, and both layers' CRS. If people do live that far from a road, raise “Farthest from a road”.</source>
      <translation>“{layer}” katmanındaki hiçbir talep “{roads}” katmanının kullanılabilir bir yoluna {distance} m kadar yakın değil. Yolların aynı bölgeye ait olduğunu ve iki katmanın KRS'sini denetleyin. İnsanlar gerçekten yoldan bu kadar uzakta yaşıyorsa “Yola en büyük uzaklık” değerini artırın.</translation>
    </message>
    <message>
      <source>Some facilities or sites are over {distance} m from every usable road of “{roads}”: {names}. Move them or filter them out, or raise “Farthest from a road”.</source>
      <translation>Bazı tesisler ya da yerler “{roads}” katmanının kullanılabilir her yoluna {distance} m'den uzak: {names}. Onları taşıyın, filtreleyin ya da “Yola en büyük uzaklık” değerini artırın.</translation>
    </message>
    <message>
      <source>Field “{field}” of layer “{layer}” is ambiguous: T and F may mean true and false, or backward and forward as in Geofabrik's files. Choose it as “Direction field”, and give its values for forward only, backward only and both ways.</source>
      <translation>“{layer}” katmanının “{field}” alanı belirsiz: T ve F doğru ve yanlış anlamına da, Geofabrik dosyalarındaki gibi geri ve ileri anlamına da gelebilir. Bu alanı “Yön alanı” olarak seçin ve yalnızca ileri yön, yalnızca geri yön ve iki yön değerlerini verin.</translation>
    </message>
    <message>
      <source>Close or move facilities</source>
      <translation>Tesisleri kapat ya da taşı</translation>
    </message>
    <message>
      <source>Finds the facilities that can close with the least harm, and where new ones should replace them.</source>
      <translation>En az zararla kapanabilecek tesisleri ve yerlerine yenilerinin nereye konması gerektiğini bulur.</translation>
    </message>
    <message>
      <source>Closures and new centers are chosen together. To move a facility, close one and add one. The log names what closes, the harm of each closure, and where that demand goes. “Before” is today, with every facility open.</source>
      <translation>Kapatmalar ve yeni merkezler birlikte seçilir. Bir tesisi taşımak için birini kapatıp birini ekleyin. Günlük neyin kapandığını, her kapatmanın zararını ve o talebin nereye gittiğini söyler. “Önce”, bütün tesislerin açık olduğu bugündür.</translation>
    </message>
    <message>
      <source>To add centers without closing any, use “Locate facilities”. To see how things stand today, use “Evaluate a plan”.</source>
      <translation>Hiçbirini kapatmadan merkez eklemek için “Tesis yeri seç”, bugünkü durumu görmek için “Bir planı değerlendir” algoritmasını kullanın.</translation>
    </message>
    <message>
      <source>close,closure,move,relocate,consolidate</source>
      <translation>kapat,kapatma,taşı,yer değiştir,birleştir</translation>
    </message>
    <message>
      <source>Number to close</source>
      <translation>Kapatılacak tesis sayısı</translation>
    </message>
    <message>
      <source>How many facilities close.</source>
      <translation>Kaç tesisin kapanacağı.</translation>
    </message>
    <message>
      <source>Facilities that must stay</source>
      <translation>Kalması gereken tesisler</translation>
    </message>
    <message>
      <source>A facility with true or 1 in this field may not close.</source>
      <translation>Bu alanında true ya da 1 olan tesis kapanamaz.</translation>
    </message>
    <message>
      <source>Closed facilities</source>
      <translation>Kapanan tesisler</translation>
    </message>
    <message>
      <source>What closes, with the demand that it served and the harm of closing it.</source>
      <translation>Kapananlar; hizmet verdikleri talep ve kapatılmalarının zararıyla.</translation>
    </message>
    <message>
      <source>What else is nearly as good</source>
      <translation>Neredeyse aynı ölçüde iyi olan yerler</translation>
    </message>
    <message>
      <source>Not listed: {count}.</source>
      <translation>Listelenmeyen: {count}.</translation>
    </message>
    <message>
      <source>Center</source>
      <translation>Merkez</translation>
    </message>
    <message>
      <source>On average, one run of FC-Kmeans scores {first} worse than the default search, and FC-Kmeans 2 scores {second} worse.</source>
      <translation>Ortalamada, tek bir FC-Kmeans çalıştırmasının puanı varsayılan aramadan {first}, FC-Kmeans 2'ninki ise {second} daha kötü.</translation>
    </message>
    <message>
      <source>How compact and apart the clusters are.</source>
      <translation>Kümelerin ne kadar derli toplu ve birbirinden ayrı olduğu.</translation>
    </message>
    <message>
      <source>The score, SSE, adds up the squared distances from the demand to its centers.</source>
      <translation>Puan (SSE), talepten merkezlerine olan mesafelerin karelerinin toplamıdır.</translation>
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
      <source>Score against the default search</source>
      <translation>Varsayılan aramaya göre puan</translation>
    </message>
    <message>
      <source>The figures</source>
      <translation>Sayılar</translation>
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
      <source>Cost, with a long trip for demand without a center</source>
      <translation>Maliyet, merkezi olmayan talep için uzun bir yolculukla</translation>
    </message>
    <message>
      <source>Share of the demand</source>
      <translation>Talep payı</translation>
    </message>
    <message>
      <source>Trips are left blank where other people are served, as they do not compare.</source>
      <translation>Başka kişilere hizmet verilen satırlarda yolculuklar karşılaştırılamadığı için boş bırakıldı.</translation>
    </message>
    <message>
      <source>Target</source>
      <translation>Hedef</translation>
    </message>
    <message>
      <source>Opening and travel</source>
      <translation>Açılış ve yolculuk</translation>
    </message>
    <message>
      <source>Gained by the last one</source>
      <translation>Sonuncunun kazandırdığı</translation>
    </message>
    <message>
      <source>95% of the demand is within</source>
      <translation>Talebin %95'ini kapsayan mesafe</translation>
    </message>
    <message>
      <source>Demand served</source>
      <translation>Karşılanan talep</translation>
    </message>
    <message>
      <source>Suggested</source>
      <translation>Öneri</translation>
    </message>
    <message>
      <source>The harm is how much better the plan would be with that one facility kept.</source>
      <translation>Zarar, yalnızca o tesis korunsaydı planın ne kadar daha iyi olacağıdır.</translation>
    </message>
    <message>
      <source>{demand} more are served</source>
      <translation>hizmet alan talep {demand} artar</translation>
    </message>
    <message>
      <source>Where to build</source>
      <translation>Nereye kurulmalı</translation>
    </message>
    <message>
      <source>The largest number tried</source>
      <translation>Denenen en büyük sayı</translation>
    </message>
    <message>
      <source>What closes</source>
      <translation>Kapananlar</translation>
    </message>
    <message>
      <source>Capacity used</source>
      <translation>Kullanılan kapasite</translation>
    </message>
    <message>
      <source>The busiest first.</source>
      <translation>En yoğunu başta.</translation>
    </message>
    <message>
      <source>Build in</source>
      <translation>Yapım</translation>
    </message>
    <message>
      <source>Gain</source>
      <translation>Kazanç</translation>
    </message>
    <message>
      <source>Facility</source>
      <translation>Tesis</translation>
    </message>
    <message>
      <source>Demand today</source>
      <translation>Bugünkü talep</translation>
    </message>
    <message>
      <source>Harm</source>
      <translation>Zarar</translation>
    </message>
    <message>
      <source>Left without a center</source>
      <translation>Merkezsiz kalan</translation>
    </message>
    <message>
      <source>Its demand goes to</source>
      <translation>Talebinin gittiği yer</translation>
    </message>
    <message>
      <source>the first center</source>
      <translation>ilk merkez</translation>
    </message>
    <message>
      <source>Share</source>
      <translation>Pay</translation>
    </message>
    <message>
      <source>step {number}</source>
      <translation>{number}. adım</translation>
    </message>
    <message>
      <source>In the order to build them. Each gain adds to those above it.</source>
      <translation>Yapım sırasıyla. Her kazanç, üstündekilere eklenir.</translation>
    </message>
    <message>
      <source>Gains count from after the closures.</source>
      <translation>Kazançlar kapatmalardan sonraki duruma göredir.</translation>
    </message>
    <message>
      <source>The number in a name only tells the centers apart.</source>
      <translation>Addaki sayı yalnızca merkezleri birbirinden ayırır.</translation>
    </message>
    <message>
      <source>The table begins with the worst off.</source>
      <translation>Tablo, durumu en kötü olanla başlar.</translation>
    </message>
    <message>
      <source>Who gains, and who is worst off</source>
      <translation>Kim kazanıyor, kimin durumu en kötü</translation>
    </message>
    <message>
      <source>Who is worst off</source>
      <translation>Kimin durumu en kötü</translation>
    </message>
    <message>
      <source>Group</source>
      <translation>Grup</translation>
    </message>
    <message>
      <source>An arrow leads from today to the plan.</source>
      <translation>Ok, bugünden plana gider.</translation>
    </message>
    <message>
      <source>Trips are those of the demand that is served in each case.</source>
      <translation>Yolculuklar, her durumda hizmet alan talebe aittir.</translation>
    </message>
    <message>
      <source>Latitude, longitude</source>
      <translation>Enlem, boylam</translation>
    </message>
    <message>
      <source>The first {shown} of {count}; more follow below.</source>
      <translation>{count} satırın ilk {shown} tanesi; devamı aşağıda.</translation>
    </message>
    <message>
      <source>{heading}, continued</source>
      <translation>{heading} (devamı)</translation>
    </message>
    <message>
      <source>Off limits</source>
      <translation>Yasak alan</translation>
    </message>
    <message>
      <source>Closed roads</source>
      <translation>Kapalı yollar</translation>
    </message>
    <message>
      <source>Ferries</source>
      <translation>Feribotlar</translation>
    </message>
    <message>
      <source>The basemap “{layer}” is not on the map. It cannot be read or reached, or it shows nothing in this area.</source>
      <translation>“{layer}” altlığı haritada yok. Okunamıyor, ona ulaşılamıyor ya da bu alanda hiçbir şey göstermiyor.</translation>
    </message>
    <message>
      <source>New</source>
      <translation>Yeni</translation>
    </message>
    <message>
      <source>Other centers</source>
      <translation>Diğer merkezler</translation>
    </message>
    <message>
      <source>Next best site</source>
      <translation>Sonraki en iyi yer</translation>
    </message>
    <message>
      <source>No second center within {distance}</source>
      <translation>{distance} içinde ikinci merkez yok</translation>
    </message>
    <message>
      <source>No center</source>
      <translation>Merkezsiz</translation>
    </message>
    <message>
      <source>No longer covered</source>
      <translation>Artık kapsanmıyor</translation>
    </message>
    <message>
      <source>Newly covered</source>
      <translation>Yeni kapsanan</translation>
    </message>
    <message>
      <source>Still beyond {distance}</source>
      <translation>Hâlâ {distance} dışında</translation>
    </message>
    <message>
      <source>Covered today too</source>
      <translation>Bugün de kapsanan</translation>
    </message>
    <message>
      <source>Beyond {distance}</source>
      <translation>{distance} dışında</translation>
    </message>
    <message>
      <source>Covered</source>
      <translation>Kapsanan</translation>
    </message>
    <message>
      <source>Basemap: {layers}</source>
      <translation>Altlık harita: {layers}</translation>
    </message>
    <message>
      <source>The darker the demand, the larger the chain's share of it today.</source>
      <translation>Talep ne kadar koyuysa zincirin bugünkü payı o kadar büyüktür.</translation>
    </message>
    <message>
      <source>The darker the demand, the larger the chain's share with the new stores.</source>
      <translation>Talep ne kadar koyuysa zincirin yeni mağazalarla payı o kadar büyüktür.</translation>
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
      <source>Some outlying demand is off the map.</source>
      <translation>Uzaktaki talebin bir bölümü haritanın dışında.</translation>
    </message>
    <message>
      <source>Centers not on the map: {count}.</source>
      <translation>Haritada olmayan merkezler: {count}.</translation>
    </message>
    <message>
      <source>Larger dots hold more.</source>
      <translation>Büyük noktalarda talep daha çoktur.</translation>
    </message>
    <message>
      <source>Demand has the colour of the center that serves it.</source>
      <translation>Talep, hizmet aldığı merkezin rengindedir.</translation>
    </message>
    <message>
      <source>Best plan</source>
      <translation>En iyi plan</translation>
    </message>
    <message>
      <source>The colours show who is covered.</source>
      <translation>Renkler kimin kapsandığını gösterir.</translation>
    </message>
    <message>
      <source>Closed</source>
      <translation>Kapanan</translation>
    </message>
    <message>
      <source>Existing</source>
      <translation>Mevcut</translation>
    </message>
    <message>
      <source>In the order to build them. The share is that with the stores down to each row, and the other figures are with all of them open.</source>
      <translation>Kurulum sırasıyla. Pay, o satıra kadarki mağazalarla; diğer değerler hepsi açıkken geçerlidir.</translation>
    </message>
    <message>
      <source>The whole chain</source>
      <translation>Zincirin tamamı</translation>
    </message>
    <message>
      <source>Who has the market</source>
      <translation>Pazar kimde</translation>
    </message>
    <message>
      <source>What each further store adds</source>
      <translation>Her ek mağazanın katkısı</translation>
    </message>
    <message>
      <source>How well the model fits</source>
      <translation>Model ne kadar uyuyor</translation>
    </message>
    <message>
      <source>Each dot is an own store today. One above the line sells more than the best fit says.</source>
      <translation>Her nokta zincirin bugünkü bir mağazasıdır. Çizginin üstündekiler en iyi uyumun öngördüğünden çok satar.</translation>
    </message>
    <message>
      <source>Store</source>
      <translation>Mağaza</translation>
    </message>
    <message>
      <source>Draws</source>
      <translation>Çektiği</translation>
    </message>
    <message>
      <source>Won from competitors</source>
      <translation>Rakiplerden kazanılan</translation>
    </message>
    <message>
      <source>Taken from own stores</source>
      <translation>Kendi mağazalarından alınan</translation>
    </message>
    <message>
      <source>Demand that reaches no store</source>
      <translation>Hiçbir mağazaya ulaşamayan talep</translation>
    </message>
    <message>
      <source>Today</source>
      <translation>Bugün</translation>
    </message>
    <message>
      <source>After</source>
      <translation>Sonra</translation>
    </message>
    <message>
      <source>Size</source>
      <translation>Büyüklük</translation>
    </message>
    <message>
      <source>Those that lose most come first.</source>
      <translation>En çok kaybedenler önce gelir.</translation>
    </message>
    <message>
      <source>Sales in the model</source>
      <translation>Modeldeki satışlar</translation>
    </message>
    <message>
      <source>Change</source>
      <translation>Değişim</translation>
    </message>
    <message>
      <source>Known sales</source>
      <translation>Bilinen satışlar</translation>
    </message>
    <message>
      <source>Made by {algorithm} ({id}) of the FC-Kmeans plugin {version} for QGIS.</source>
      <translation>QGIS için FC-Kmeans eklentisi {version} içindeki {algorithm} ({id}) ile oluşturuldu.</translation>
    </message>
    <message>
      <source>How to repeat this run</source>
      <translation>Bu çalıştırma nasıl yinelenir</translation>
    </message>
    <message>
      <source>Warnings</source>
      <translation>Uyarılar</translation>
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
      <source>Before</source>
      <translation>Önce</translation>
    </message>
    <message>
      <source>How long the trips are</source>
      <translation>Yolculuklar ne kadar uzun</translation>
    </message>
    <message>
      <source>Distances</source>
      <translation>Mesafeler</translation>
    </message>
    <message>
      <source>Side by side</source>
      <translation>Yan yana</translation>
    </message>
    <message>
      <source>Trips and costs are for the demand of {demand} that is served in each case.</source>
      <translation>Yolculuklar ve maliyetler, her durumda karşılanan {demand} birim talep içindir.</translation>
    </message>
    <message>
      <source>The {shown} busiest of {count} centers.</source>
      <translation>{count} merkezin en yoğun {shown} tanesi.</translation>
    </message>
    <message>
      <source>Each center's load</source>
      <translation>Her merkezin yükü</translation>
    </message>
    <message>
      <source>{number} points</source>
      <translation>{number} puan</translation>
    </message>
    <message>
      <source>Proposal</source>
      <translation>Öneri</translation>
    </message>
    <message>
      <source>Before and after</source>
      <translation>Önce ve sonra</translation>
    </message>
    <message>
      <source>Before is today, with all the existing facilities and no new one.</source>
      <translation>Önce, bütün mevcut tesislerin olduğu ve hiç yenisinin olmadığı bugündür.</translation>
    </message>
    <message>
      <source>{number} point</source>
      <translation>{number} puan</translation>
    </message>
    <message>
      <source>Half of the demand is within</source>
      <translation>Talebin yarısını kapsayan mesafe</translation>
    </message>
    <message>
      <source>filter: {filter}</source>
      <translation>filtre: {filter}</translation>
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
      <source>without invalid geometries</source>
      <translation>geçersiz geometriler olmadan</translation>
    </message>
    <message>
      <source>Sum of squared distances (SSE)</source>
      <translation>Mesafelerin kareleri toplamı (SSE)</translation>
    </message>
    <message>
      <source>Total distance</source>
      <translation>Toplam mesafe</translation>
    </message>
    <message>
      <source>Proven gap to the optimum</source>
      <translation>En iyi çözüme kanıtlanmış uzaklık</translation>
    </message>
    <message>
      <source>Share within the service distance</source>
      <translation>Hizmet mesafesi içindeki pay</translation>
    </message>
    <message>
      <source>Demand within {distance}</source>
      <translation>{distance} içindeki talep</translation>
    </message>
    <message>
      <source>share of the demand within {distance}</source>
      <translation>{distance} içindeki talep payı</translation>
    </message>
    <message>
      <source>Share with a second center within the backup distance</source>
      <translation>Yedek mesafesi içinde ikinci bir merkezi olan pay</translation>
    </message>
    <message>
      <source>Demand with a second center within {distance}</source>
      <translation>{distance} içinde ikinci bir merkezi olan talep</translation>
    </message>
    <message>
      <source>share with a second center within {distance}</source>
      <translation>{distance} içinde ikinci bir merkezi olan pay</translation>
    </message>
    <message>
      <source>Demand without a center</source>
      <translation>Merkezi olmayan talep</translation>
    </message>
    <message>
      <source>Cost</source>
      <translation>Maliyet</translation>
    </message>
    <message>
      <source>demand served</source>
      <translation>karşılanan talep</translation>
    </message>
    <message>
      <source>Demand that is covered and backed up</source>
      <translation>Hem kapsanan hem yedeği olan talep</translation>
    </message>
    <message>
      <source>Whether the target is reached</source>
      <translation>Hedefe ulaşılıp ulaşılmadığı</translation>
    </message>
    <message>
      <source>Half distance</source>
      <translation>Yarılanma mesafesi</translation>
    </message>
    <message>
      <source>Fit to the sales (R²)</source>
      <translation>Satışlara uyum (R²)</translation>
    </message>
    <message>
      <source>A new center lies outside what the CRS of layer “{layer}” can show. Reproject the layer to EPSG:4326.</source>
      <translation>Yeni bir merkez, “{layer}” katmanının KRS'sinin gösterebildiği alanın dışında. Katmanı EPSG:4326'ya dönüştürün.</translation>
    </message>
    <message>
      <source>Looking for alternatives…</source>
      <translation>Alternatifler aranıyor…</translation>
    </message>
    <message>
      <source>Layer “{layer}” has too few usable sites, since one of size 0 has no room for a store. Ask for at most {most}, or correct the sizes.</source>
      <translation>“{layer}” katmanında çok az kullanılabilir yer var, çünkü büyüklüğü 0 olan bir yere mağaza sığmaz. En çok {most} isteyin ya da büyüklükleri düzeltin.</translation>
    </message>
    <message>
      <source>{cause} Give a half distance (HALF_DISTANCE).</source>
      <translation>{cause} Bir yarılanma mesafesi (HALF_DISTANCE) verin.</translation>
    </message>
    <message>
      <source>Measuring the gains…</source>
      <translation>Kazançlar ölçülüyor…</translation>
    </message>
    <message>
      <source>Layer “{layer}” has no site that may get a new center. Check its filter, and any allowed and excluded areas.</source>
      <translation>“{layer}” katmanında yeni merkez alabilecek hiçbir yer yok. Süzgecini ve varsa izin verilen ve dışlanan alanları denetleyin.</translation>
    </message>
    <message>
      <source>No cell is near a road or on ground that can be crossed. Make the cells smaller, and check any allowed and excluded areas.</source>
      <translation>Hiçbir hücre bir yola yakın ya da geçilebilir arazide değil. Hücreleri küçültün ve varsa izin verilen ve dışlanan alanları denetleyin.</translation>
    </message>
    <message>
      <source>The matrix would have more than {most} rows, which is the limit. List only the nearest facilities, or set a longest trip.</source>
      <translation>Matris, sınır olan {most} satırı aşardı. Yalnızca en yakın tesisleri listeleyin ya da en uzun yolculuğu belirleyin.</translation>
    </message>
    <message>
      <source>Layer “{layer}” is empty, so there are no trips.</source>
      <translation>“{layer}” katmanı boş, bu yüzden yolculuk yok.</translation>
    </message>
    <message>
      <source>Demand features that reach no facility, and get no row: {count}.</source>
      <translation>Hiçbir tesise ulaşamayan ve satırı olmayan talep objeleri: {count}.</translation>
    </message>
    <message>
      <source>{least}–{most} of the best</source>
      <translation>En iyinin {least}–{most} kadarı</translation>
    </message>
    <message>
      <source>No gain</source>
      <translation>Kazanç yok</translation>
    </message>
    <message>
      <source>Keeps {share} of the gain</source>
      <translation>Kazancın {share} kadarı korunur</translation>
    </message>
    <message>
      <source>No demand</source>
      <translation>Talep yok</translation>
    </message>
    <message>
      <source>Share {low} to {high}</source>
      <translation>Pay {low} – {high}</translation>
    </message>
    <message>
      <source>Up to {distance}</source>
      <translation>En çok {distance}</translation>
    </message>
    <message>
      <source>Second center</source>
      <translation>İkinci merkez</translation>
    </message>
    <message>
      <source>The service areas reach beyond what the CRS of layer “{layer}” can show. Reproject the layer to EPSG:4326, or skip that output.</source>
      <translation>Hizmet alanları, “{layer}” katmanının KRS'sinin gösterebildiği alanın dışına taşıyor. Katmanı EPSG:4326'ya dönüştürün veya bu çıktıyı atlayın.</translation>
    </message>
    <message>
      <source>Field {name} of “{layer}” is {new} in the centers.</source>
      <translation>“{layer}” katmanının {name} alanı merkezlerde {new} adını alır.</translation>
    </message>
    <message>
      <source>Outputs “{first}” and “{second}” go to the same place, so one would overwrite the other. Give each its own file or table.</source>
      <translation>“{first}” ve “{second}” çıktıları aynı yere gidiyor; biri ötekinin üzerine yazardı. Her birine ayrı bir dosya veya tablo verin.</translation>
    </message>
    <message>
      <source>Output “{output}” would overwrite the data of input layer “{layer}”. Choose another file, or a new table in the same GeoPackage.</source>
      <translation>“{output}” çıktısı, “{layer}” girdi katmanının verisinin üzerine yazardı. Başka bir dosya veya aynı GeoPackage içinde yeni bir tablo seçin.</translation>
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
      <source>there is no such layer to append to</source>
      <translation>ekleme yapılacak böyle bir katman yok</translation>
    </message>
    <message>
      <source>no field is mapped onto the layer to append to</source>
      <translation>ekleme yapılacak katmana hiçbir alan eşlenmemiş</translation>
    </message>
    <message>
      <source>Values of field “{field}” that are cut short in output “{output}”: {count}. Its format holds {longest} bytes of text. A GeoPackage keeps them whole.</source>
      <translation>“{output}” çıktısında “{field}” alanının kısaltılan değerleri: {count}. Bu biçim {longest} bayt metin alır. GeoPackage onları eksiksiz saklar.</translation>
    </message>
    <message>
      <source>This format's names are ASCII, so field {name} is {new}.</source>
      <translation>Bu biçimde adlar ASCII olduğu için {name} alanı {new} adını alır.</translation>
    </message>
    <message>
      <source>This format ignores case, so field {name} is {new}.</source>
      <translation>Bu biçim büyük küçük harf ayırmaz, bu yüzden {name} alanı {new} oldu.</translation>
    </message>
    <message>
      <source>The friction raster reaches beyond what the CRS of layer “{layer}” can show. Reproject the layer to EPSG:4326, or clip the raster to the study area.</source>
      <translation>Sürtünme rasterı, “{layer}” katmanının KRS'sinin gösterebildiği alanın dışına taşıyor. Katmanı EPSG:4326'ya dönüştürün ya da rasterı çalışma alanına kesin.</translation>
    </message>
    <message>
      <source>The roads reach beyond what the CRS of layer “{layer}” can show. Reproject the layer to EPSG:4326, or cut the roads to the study area.</source>
      <translation>Yollar, “{layer}” katmanının KRS'sinin gösterebildiği alanın dışına taşıyor. Katmanı EPSG:4326'ya dönüştürün ya da yolları çalışma alanına kesin.</translation>
    </message>
    <message>
      <source>No roads are given, so “Roads by center” is empty.</source>
      <translation>Yol verilmediği için “Merkezlere göre yollar” boş.</translation>
    </message>
    <message>
      <source>The style of output “{output}” is not saved with it: {cause}.</source>
      <translation>“{output}” çıktısının stili onunla birlikte kaydedilmedi: {cause}.</translation>
    </message>
    <message>
      <source>Output “{output}” cannot be written: {cause}.</source>
      <translation>“{output}” çıktısı yazılamıyor: {cause}.</translation>
    </message>
    <message>
      <source>only {stored} of {written} rows arrived</source>
      <translation>{written} satırdan yalnızca {stored} tanesi yazıldı</translation>
    </message>
    <message>
      <source>GDAL cannot create {file}</source>
      <translation>GDAL {file} dosyasını oluşturamıyor</translation>
    </message>
    <message>
      <source>{file} would serve another layer too, or is read-only. Choose another name, or a GeoPackage</source>
      <translation>{file} başka bir katmanca da kullanılır ya da salt okunur. Başka bir ad ya da bir GeoPackage seçin</translation>
    </message>
    <message>
      <source>The outputs could not all be saved, and {file} cannot be put back as it was: {cause}. Any earlier files that are missing are in {folder}.</source>
      <translation>Çıktıların tümü kaydedilemedi ve {file} eski haline getirilemiyor: {cause}. Eksik olan önceki dosyalar {folder} klasöründedir.</translation>
    </message>
    <message>
      <source>the folder does not exist</source>
      <translation>klasör yok</translation>
    </message>
    <message>
      <source>something of another kind has that name</source>
      <translation>bu adı başka türden bir şey taşıyor</translation>
    </message>
    <message>
      <source>a {suffix} file cannot hold the results. Choose a GeoPackage</source>
      <translation>{suffix} dosyası sonuçları tutamaz. GeoPackage seçin</translation>
    </message>
    <message>
      <source>in a virtual file system only a GeoPackage can be added to</source>
      <translation>sanal dosya sisteminde yalnızca GeoPackage'a ekleme yapılabilir</translation>
    </message>
    <message>
      <source>a {suffix} file is written whole, so leave out the table's name</source>
      <translation>{suffix} dosyası bütün olarak yazılır, bu yüzden tablo adını çıkarın</translation>
    </message>
    <message>
      <source>{file} is read-only</source>
      <translation>{file} salt okunur</translation>
    </message>
    <message>
      <source>{file} is open in QGIS or in another program. Close it there, or choose another name</source>
      <translation>{file} QGIS'te ya da başka bir programda açık. Orada kapatın ya da başka bir ad seçin</translation>
    </message>
    <message>
      <source>a raster is written as a GeoTIFF, so end its name with .tif</source>
      <translation>raster GeoTIFF olarak yazılır, bu yüzden adı .tif ile bitmeli</translation>
    </message>
    <message>
      <source>QGIS keeps its styles in the table {name}</source>
      <translation>QGIS stillerini {name} tablosunda tutar</translation>
    </message>
    <message>
      <source>No listed trip leads to {names}. Each gets one more row, with only its TO_ID.</source>
      <translation>Listelenen hiçbir yolculuk şunlara varmıyor: {names}. Her biri, yalnızca TO_ID değerini içeren bir satır daha alır.</translation>
    </message>
    <message>
      <source>en_US</source>
      <translation>tr_TR</translation>
    </message>
  </context>
</TS>